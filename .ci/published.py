"""Prints each published crate on a line, followed by its features."""

import json
import subprocess

metadata = subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version", "1"])
for package in json.loads(metadata)["packages"]:
    if package["publish"] is None:
        print(package["name"], *package["features"])
