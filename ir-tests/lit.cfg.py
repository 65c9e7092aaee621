"""lit looks for its configuration above the tests; the real one is lit/lit.cfg.py."""

from pathlib import Path

lit_config.load_config(config, str(Path(__file__).resolve().parent.parent / "lit" / "lit.cfg.py"))
