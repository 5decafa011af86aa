#!/bin/sh
# Spark needs Java 17 or later. Install it where we have the right to; otherwise print the command that does.
set -eu
major=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
[ "${major:-0}" -ge 17 ] && exit 0

as_root=sudo
if command -v apt-get >/dev/null; then
  install="apt-get update && (apt-get install -y openjdk-17-jre-headless || apt-get install -y openjdk-21-jre-headless)"
elif command -v dnf >/dev/null; then
  install="dnf install -y java-21-openjdk-headless"
elif command -v brew >/dev/null; then
  install="brew install --cask temurin@21" as_root=
else
  echo "Spark needs Java 17 or 21. Install it, for example with: conda install -c conda-forge openjdk=21" >&2
  exit 1
fi

if [ -n "${JAVA_HOME:-}" ]; then
  echo "JAVA_HOME=$JAVA_HOME holds no Java 17 or later. Point it at one, or run: unset JAVA_HOME" >&2
  exit 1
elif [ "$(id -u)" = 0 ] || [ -z "$as_root" ]; then
  sh -c "$install"
elif sudo -n true 2>/dev/null; then
  sudo sh -c "$install"
else
  echo "Spark needs Java 17 or 21. Install it with: sudo sh -c '$install'" >&2
  exit 1
fi
