#!/bin/sh
# Passes a hook event on to the installed shim. Without Assay it says so once, at the start, and stops nothing.
shim=${ASSAY_HOME:-$HOME/.assay}/marketplace/assay/hooks/shim.sh

if [ "$1" = SessionStart ] && ! said=$("${0%/*}/../assay" --version 2>&1 </dev/null); then
  cat >/dev/null
  printf '{"systemMessage":"%s"}' "$(printf '%s\n' "$said" | tail -n 1 | tr -d '"\\[:cntrl:]')"
  exit 0
fi
[ -x "$shim" ] && exec "$shim" "$@"
cat >/dev/null
