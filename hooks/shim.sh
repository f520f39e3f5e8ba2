#!/bin/bash
# Hands one hook event ($1, payload on stdin) to the Assay daemon and prints its reply.
# It runs on every tool call, so the usual path starts no process and ends early. Works from bash 3.2.
LC_ALL=C IFS=
home=${ASSAY_HOME:-$HOME/.assay} limit=16777216 deadline=${ASSAY_HOOK_DEADLINE:-10} s=$'\037'
own_build=0
client=$CLAUDE_PID$s$CLAUDE_CODE_SESSION_ATTENDED$s$HOME$s$CLAUDE_CONFIG_DIR$s$CLAUDE_PROJECT_DIR$s$CLAUDE_PLUGIN_ROOT$s$TMPDIR$s

# `read -N` (bash 4.1) reads in blocks; without it, a large payload would come byte by byte.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 401)); then
  exactly=N
  read -rN $((limit + 1)) payload
else
  exactly=n
  payload=$(cat)
fi
size=${#payload}

# A dead daemon's pid and port may belong to someone else now. Only the daemon works in its run folder.
# An older one is left to the executable, which replaces it. Tool calls do not wait for that.
if ((size <= limit)) && IFS=' ' read -r pid port token built _ <"$home/run/address" &&
  [[ $1 == *Tool* || $built -ge $own_build ]] &&
  { [[ /proc/$pid/cwd -ef $home/run ]] || { [[ ! -d /proc/self ]] && kill -0 "$pid"; }; } &&
  exec 3<>"/dev/tcp/127.0.0.1/$port"; then
  trap '' PIPE
  head=$'POST /hook HTTP/1.0\r\nAuthorization: Bearer '$token$'\r\nContent-Length: '$((${#client} + size))$'\r\n\r\n'
  # A large write to a stuck daemon would block, out of the deadline's reach.
  if ((size < 60000)); then printf %s "$head$client$payload" >&3; else printf %s "$head$client$payload" >&3 & fi
  read -rt "$deadline" "-${exactly}12" -u 3 status
  [[ $status == HTTP/1.?\ 204 ]] && exit 0
fi 2>/dev/null

# shellcheck source=hooks/reply.sh
. "${0%/*}/reply.sh"
