# shellcheck shell=bash
# What a check that begins with `with_app &&` can call.

with_app() { :; }

# api METHOD PATH [curl option…] prints the body, and fails on a status of 400 or more.
api() {
  local method=$1 path=$2 verb=(-X "$1") body status size
  shift 2
  [[ $method == HEAD ]] && verb=(--head)
  # In a file, since a variable holds no zero byte and is slow to cut up.
  body=$(mktemp "$APP_TMP/body.XXXXXX") || return
  status=$(curl -gsS --noproxy '*' "${verb[@]}" -w '%{stderr}\n%{http_code}' "$@" "$APP_URL$path" 2>&1 >"$body") ||
    { echo "api: $method $path: ${status%$'\n'*}" >&2 && return 1; }
  status=${status##*$'\n'} size=$(($(wc -c <"$body")))
  {
    printf '%s %s: %s\n' "$method" "$path" "$status"
    head -c 65536 "$body" | LC_ALL=C grep -I '' || ((size == 0)) || echo '(binary)'
    ((size <= 65536)) || echo "($size bytes in all)"
    echo
  } >>"$APP_TMP/api.log"
  # A reader such as `grep -q` may leave early, which is no failure.
  cat "$body" 2>/dev/null
  ((status < 400)) || { printf '\napi: %s %s answered %s\n' "$method" "$path" "$status" >&2 && return 1; }
}

# page PATH prints the page once its scripts have run, and keeps a screenshot. It fails as `api` does.
page() {
  local browser shot dom status
  for browser in "$ASSAY_BROWSER" chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" ""; do
    command -v "$browser" >/dev/null && break
  done
  [[ $browser ]] || { echo "page: no Chromium or Chrome is on PATH. Install one, or set ASSAY_BROWSER." >&2 && return 127; }
  # The browser tells nothing of the status, and prints its own error page like any other.
  status=$(curl -gsS --noproxy '*' -H 'Accept: text/html,*/*' -o /dev/null -w '%{http_code}' "$APP_URL$1") || return
  shot=page${1//[^[:alnum:]]/-}
  shot=$EVIDENCE/${shot:0:100}
  while [[ -e $shot.png ]]; do shot+=+; done
  # Chromium starts as root only without its sandbox.
  # shellcheck disable=SC2046
  dom=$("$browser" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --no-proxy-server $( ((EUID)) || echo --no-sandbox) \
    --user-data-dir="$APP_TMP/browser" --virtual-time-budget=5000 --window-size=1280,800 \
    --screenshot="$shot.png" --dump-dom "$APP_URL$1" 2>/dev/null) || return
  (printf '%s\n' "$dom") 2>/dev/null
  ((status < 400)) || { echo "page: $1 answered $status" >&2 && return 1; }
  [[ $dom && $dom != *'id="main-frame-error"'* ]] || { echo "page: the browser could not load $1" >&2 && return 1; }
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
