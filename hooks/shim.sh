#!/bin/bash
# Hands one hook event ($1, payload on stdin) to the Assay daemon and prints its reply.
# It runs on every tool call, so the usual path starts no process. Works from bash 3.2.
LC_ALL=C
home=${ASSAY_HOME:-$HOME/.assay}
limit=16777216
deadline=${ASSAY_HOOK_DEADLINE:-10}

# `read -N` (bash 4.1) reads in blocks; `read -d` goes byte by byte.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 401)); then
  all=(-N $((limit + 1)))
  IFS= read -r "${all[@]}" payload
else
  all=(-d '')
  payload=$(cat)
fi

s=$'\037'
message=$CLAUDE_PID$s$CLAUDE_CODE_SESSION_ATTENDED$s$HOME$s$CLAUDE_CONFIG_DIR$s$CLAUDE_PROJECT_DIR$s$CLAUDE_PLUGIN_ROOT$s$TMPDIR$s$payload
size=${#message}

send() {
  printf 'POST /hook HTTP/1.0\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s' "$token" "$size" "$message" >&3
}

# A dead daemon's pid and port may belong to someone else now. Only the daemon works in its run folder.
if ((size <= limit)) && read -r pid port token _ <"$home/run/address" &&
  { [[ /proc/$pid/cwd -ef $home/run ]] || { [[ ! -d /proc/self ]] && kill -0 "$pid"; }; } &&
  exec 3<>"/dev/tcp/127.0.0.1/$port"; then
  trap '' PIPE
  # A large write to a stuck daemon would block, out of the deadline's reach.
  if ((size < 60000)); then send; else send >/dev/null & fi
  IFS= read -r -t "$deadline" "${all[@]}" reply <&3
  if [[ $reply == HTTP/1.?\ 20[04]* ]]; then
    [[ $reply == HTTP/1.?\ 200* ]] && printf %s "${reply#*$'\r\n\r\n'}"
    exit 0
  fi
  exec 3<&-
  [[ $! ]] && kill $!
  ((SECONDS >= deadline)) && stuck=--stuck
fi 2>/dev/null

# shellcheck source=hooks/fallback.sh
. "${0%/*}/fallback.sh"
