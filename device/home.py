"""Where configuration and data are kept."""

import os
from pathlib import Path

import platformdirs

# Made by `setup.sh pi`, so that the keeper's commands and the service share one journal.
INSTALLED_HOME = Path("/var/lib/dhanbondhu")
CONFIG_FILE = "config.toml"
JOURNAL_FILE = "journal.db"


def home() -> Path:
    if chosen := os.environ.get("DHAN_HOME"):
        return Path(chosen)
    return INSTALLED_HOME if os.access(INSTALLED_HOME, os.W_OK) else platformdirs.user_data_path("dhanbondhu")
