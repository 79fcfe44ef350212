# shellcheck shell=bash
# Builds and launches the runnable modules.

ELASTICSEARCH_HOME=$ROOT/modules/local/target/elasticsearch

maven() {
  (cd "$ROOT" && mvn -B "$@")
}

# Of names and contents rather than dates, so that a deleted file counts as a change.
sources_checksum() {
  (cd "$ROOT" &&
    find pom.xml .mvn modules \
      \( -name target -o -name node_modules -o -path '*/src/test' \) -prune \
      -o -type f -exec cksum {} + | LC_ALL=C sort | cksum)
}

# build_if_changed MODULE
build_if_changed() {
  local jar=$ROOT/modules/$1/target/stackroll-$1.jar checksum
  local stamp=$jar.sources
  checksum=$(sources_checksum)
  # A jar newer than its stamp came from some other build, of sources that we did not see.
  if [[ -f $jar && -d $ELASTICSEARCH_HOME && -f $stamp && ! $jar -nt $stamp ]] &&
    [[ $(<"$stamp") == "$checksum" ]]; then
    return
  fi
  require_maven
  require_node
  say "Building. The first build also downloads Elasticsearch and the libraries."
  rm -f "$stamp"
  maven -q -Dmaven.test.skip=true -pl "modules/$1" -am package >&2 ||
    die "The build failed; Maven's report is above."
  echo "$checksum" >"$stamp"
}

# launch MODULE HEAP ARGUMENT...: becomes the JVM, so that signals reach it directly.
launch() {
  local module=$1 heap=$2 options
  shift 2
  require_jdk
  require_stores STACKROLL_POSTGRES_URL STACKROLL_ELASTICSEARCH_URL
  build_if_changed "$module"
  # The JVM takes the last of a repeated option, so the user's come after ours.
  read -r -a options <<<"-Xmx$heap -XX:+UseParallelGC ${STACKROLL_JAVA_OPTS:-}"
  exec "$JAVA_HOME/bin/java" \
    "-Dstackroll.home=$ROOT" "-Dstackroll.elasticsearch.home=$ELASTICSEARCH_HOME" "${options[@]}" \
    -jar "$ROOT/modules/$module/target/stackroll-$module.jar" "$@"
}
