# shellcheck shell=bash disable=SC2154
# The rest of shim.sh, for when the daemon has something to say or gave no answer. The usual path never parses it.
if [[ $exactly == N ]]; then all=(-N "$limit"); else all=(-d ''); fi

if [[ $status == HTTP/1.?\ 200 ]]; then
  # Only a timeout gives a code above 128; the end of the reply gives 1.
  read -rt "$deadline" "${all[@]}" reply <&3
  if (($? <= 128)) && [[ $reply == *$'\r\n\r\n{'*'}' ]]; then
    printf %s "${reply#*$'\r\n\r\n'}"
    exit 0
  fi
fi
exec 3<&-
[[ $! ]] && kill $! 2>/dev/null
((SECONDS >= deadline)) && stuck=--stuck

event=$1
named='"hook_event_name": *"([A-Za-z]+)"'
[[ -z $event && $payload =~ $named ]] && event=${BASH_REMATCH[1]}

if ((size > limit)); then
  cat >/dev/null
  cause="the payload is larger than Assay's limit of 16 MB"
else
  # The executable starts the daemon and asks again, or runs the guards itself. A last line says that it finished.
  exec 3< <(exec "${0%/*}/../assay" hook ${stuck:+"$stuck"} 2>&1 < <(printf %s "$client$payload" 2>/dev/null))
  helper=$!
  read -r -t $((deadline * 2)) "${all[@]}" reply <&3
  if [[ $reply == *$'\nanswered\n' ]]; then
    printf %s "${reply%$'\nanswered\n'}"
    exit 0
  fi
  kill "$helper" 2>/dev/null
  reply=${reply:0:300}
  reply=${reply%$'\n'}
  cause=${reply//[![:print:]]/ }
  cause=${cause//[\"\\]/\'}
  [[ $cause == 'the hook payload '* ]] ||
    cause="${cause:-no answer came in time}. Run 'assay status' to see why, or 'assay install' to repair it"
fi

if [[ $event == PreToolUse ]]; then
  named='"tool_name": *"([^"]*)"'
  [[ ${payload:0:8192} =~ $named ]]
  case ${BASH_REMATCH[1]} in
    Read | Grep | Glob | WebFetch | WebSearch | ToolSearch | AskUserQuestion | SubagentHandback | TodoWrite | Skill) ;;
    *)
      printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"Assay could not check this call: %s."}}' "$cause"
      exit 0
      ;;
  esac
elif [[ $event == PostToolUse* ]] && ((size > limit)); then
  exit 0
fi
printf '{"systemMessage":"Assay could not check this %s event: %s."}' "${event//[![:alpha:]]/}" "$cause"
