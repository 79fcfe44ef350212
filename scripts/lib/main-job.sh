# shellcheck shell=bash
# What a new user does first, for scripts/check-install. That sets WORK (a scratch folder), DATA
# (the data folder), COMMAND (the stackroll command) and the array START (what starts the server).

# A clone's first start includes its downloads and its build.
START_LIMIT_SECONDS=1800

start_server() {
  local deadline=$((SECONDS + START_LIMIT_SECONDS))
  : >"$WORK/welcome"
  "${START[@]}" >"$WORK/welcome" </dev/null &
  SERVER=$!
  until grep -q 'Project key' "$WORK/welcome"; do
    kill -0 "$SERVER" 2>/dev/null || die "The server ended before it was ready."
    ((SECONDS < deadline)) || die "The server was not ready in $START_LIMIT_SECONDS seconds."
    sleep 1
  done
  [[ -d $DATA/postgres && -d $DATA/elasticsearch ]] ||
    die "config/stackroll.yaml names outside stores, and this check would write to them."
  URL=$(sed -n 's/^  URL  *//p' "$WORK/welcome")
  TOKEN=$(<"$DATA/admin-token")
  local link
  link=$(<"$DATA/setup-link")
  ! grep -q -F -e "$TOKEN" -e "${link#*#}" "$WORK/welcome" ||
    die "The server printed a secret, although its output is no terminal."
}

stop_server() {
  local status=0 store stores
  stores=$(head -q -n 1 "$DATA/postgres/files/data/postmaster.pid" \
    "$DATA/elasticsearch/files/run/elasticsearch.pid")
  kill -TERM "$SERVER"
  wait "$SERVER" || status=$?
  SERVER=
  ((status == 0)) || die "On SIGTERM the server exited with $status."
  for store in $stores; do
    # A zombie has ended, and only waits to be collected.
    [[ ! $(ps -o stat= -p "$store") =~ ^\ *[A-Y] ]] ||
      die "A store outlived the server, as process $store."
  done
}

# call SECRET PATH [CURL_ARGUMENT...]
call() {
  curl --silent --show-error --fail --noproxy '*' --max-time 120 \
    -H "Authorization: Bearer $1" "$URL/$2" "${@:3}"
}

# expect PATTERN COMMAND...: the command must succeed, and print a match.
expect() {
  local pattern=$1 output
  shift
  output=$("$@") || die "This failed: $*"
  [[ $output =~ $pattern ]] || die "Expected $pattern from: $*"$'\n'"${output:0:1000}"
}

# field NAME JSON
field() {
  sed -n "s/.*\"$1\":\"\{0,1\}\([0-9a-f]*\).*/\1/p" <<<"$2"
}

post_events() {
  local project
  project=$(call "$TOKEN" api/v2/projects -d '{"name":"Check","time_zone":"UTC"}')
  PROJECT=$(field id "$project")
  expect '"accepted":1' call "$(field key "$project")" api/v2/events \
    -d '{"type":"error","message":"Payment failed"}'
  expect '"accepted":1' call "$(field server_key "$project")" api/v2/track \
    -d '{"name":"pageview","visitor":"v1","url":"https://shop.example.com/pay"}'
  call "$TOKEN" api/v2/flush -X POST >/dev/null
}

find_events() {
  local project=api/v2/projects/$PROJECT
  expect 'Payment failed.*"total":1[,}]' call "$TOKEN" "$project/stack-rollups"
  expect '"page":"/pay".*"events":1[,}]' call "$TOKEN" "$project/analytics/query" \
    -d '{"metrics":["events"],"group_by":["page"]}'
  expect 'Payment failed' "$COMMAND" export --url "$URL" --project "$PROJECT"
}

fetch_dashboard() {
  local script
  script=$(call "$TOKEN" '' | sed -n 's|.*<script .*src="\./\([^"]*\.js\)".*|\1|p')
  [[ -n $script ]] || die "The dashboard's page names no script."
  expect 'api/v2/' call "$TOKEN" "$script"
  expect 'api/v2/beacon' call "$TOKEN" script.js
}

run_main_job() {
  cd "$WORK" || return
  expect '^stackroll [0-9]' "$COMMAND" --version
  start_server
  post_events
  find_events
  fetch_dashboard
  stop_server

  local first_token=$TOKEN
  start_server
  [[ $TOKEN == "$first_token" ]] || die "The restart changed the admin token."
  find_events
  stop_server
}
