# shellcheck shell=bash
# Chooses what scripts/package builds from. The folder config is the operator's, and is never read.

ARCHIVE_SOURCES=(pom.xml .mvn/jvm.config modules docs scripts/archive README.md CHANGELOG.md
  CONTRIBUTING.md)

# Keys, hidden files and editors' backups are of none of these kinds.
source_files_by_kind() {
  local kinds='css|html|java|json|md|options|png|properties|service|sql|svelte|svg|ts|txt|xml|yaml|yml'
  (cd "$ROOT" &&
    find "${ARCHIVE_SOURCES[@]}" \
      \( -name target -o -name node_modules -o -path '*/src/test' \) -prune -o -type f -print) |
    grep -E -e "^([^./][^/]*/)*[^./][^/]*\.($kinds)$" -e '^\.mvn/jvm\.config$' \
      -e '^modules/(protocol|web|bench/clickhouse)/\.(npmrc|prettierrc)$' -e '^scripts/archive/stackroll$' -e '/Dockerfile$'
}

# Only a git checkout can tell a stray file from a source of the same kind.
archive_sources() {
  local tracked
  if [[ -e $ROOT/.git ]]; then
    tracked=$(git -C "$ROOT" -c core.quotePath=false ls-files -- "${ARCHIVE_SOURCES[@]}") || return
    source_files_by_kind | grep -F -x -f <(echo "$tracked")
  else
    source_files_by_kind
  fi
}
