# shellcheck shell=bash
# What a check that begins with `with_app &&` can call.

with_app() { :; }

# api METHOD PATH [curl option…] prints the body, and fails on a status of 400 or more.
api() {
  local method=$1 path=$2 body status
  shift 2
  body=$(curl -sS --noproxy '*' -X "$method" -w '\n%{http_code}' "$@" "$APP_URL$path") || return
  status=${body##*$'\n'} body=${body%$'\n'*}
  printf '%s %s: %s\n%s\n\n' "$method" "$path" "$status" "$body" >>"$APP_TMP/api.log"
  # A reader such as `grep -q` may leave early, which is no failure.
  (printf '%s\n' "$body") 2>/dev/null
  ((status < 400))
}

# page PATH prints the page once its scripts have run, and keeps a screenshot.
page() {
  local browser shot dom
  for browser in "$ASSAY_BROWSER" chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" ""; do
    command -v "$browser" >/dev/null && break
  done
  [[ $browser ]] || { echo "page: no Chromium or Chrome is on PATH. Install one, or set ASSAY_BROWSER." >&2 && return 127; }
  shot=$EVIDENCE/page${1//[^[:alnum:]]/-}
  # Chromium starts as root only without its sandbox.
  # shellcheck disable=SC2046
  dom=$("$browser" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --no-proxy-server $( ((EUID)) || echo --no-sandbox) \
    --user-data-dir="$APP_TMP/browser" --virtual-time-budget=5000 --window-size=1280,800 \
    --screenshot="$shot.png" --dump-dom "$APP_URL$1" 2>/dev/null) || return
  (printf '%s\n' "$dom") 2>/dev/null
  [[ $dom ]]
}

# logged PATTERN [SECONDS] waits for a line of the app's output.
logged() {
  local limit=$((SECONDS + ${2:-30}))
  until grep -Eq -- "$1" "$APP_LOG"; do
    ((SECONDS < limit)) || { echo "logged: the app printed no line that matches $1" >&2 && return 1; }
    sleep 0.1
  done
}

# drive ARGUMENT… hands its arguments to the recipe's driver.
drive() {
  [[ $APP_DRIVER ]] || { echo "drive: the recipe has no driver" >&2 && return 127; }
  bash -c "$APP_DRIVER \"\$@\"" drive "$@"
}
