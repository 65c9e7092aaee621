#!/usr/bin/env bash
# Reads the output of --dryrun, and prints the images that fatbinary would get.
set -euo pipefail
grep -o 'kind=[a-z]*,sm=[0-9a-z]*' | sort
