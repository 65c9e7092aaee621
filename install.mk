PREFIX ?= /usr/local
# Through the environment, so that no character in a path means anything to the shell.
export PREFIX DESTDIR

.PHONY: install dist

install: build ## Install the plugin, the command and a CMake package under PREFIX
	@scripts/package.sh install

dist: build ## Pack the same files into an archive in dist/
	@scripts/package.sh dist
