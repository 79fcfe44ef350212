# shellcheck shell=bash
# Answers --help, --version and wrong arguments, before anything is installed or built.

project_version() {
  sed -n 's|^  <version>\(.*\)</version>$|\1|p' "$ROOT/pom.xml"
}

# The comment that opens the running script.
usage() {
  sed -n -e '1d' -e '/^#/!q' -e 's/^# \{0,1\}//p' "$0"
}

usage_error() {
  say "$@"
  usage >&2
  exit 2
}

# first_question ARGUMENT...: prints "help" or "version", if an argument asks for one.
first_question() {
  local argument
  for argument; do
    case $argument in
      -h | --help) echo help && return ;;
      -V | --version) echo version && return ;;
      --) return 0 ;;
    esac
  done
}

# answer_questions ARGUMENT...: ends the script if there was one.
answer_questions() {
  case $(first_question "$@") in
    help) usage && exit ;;
    version) echo "stackroll $(project_version)" && exit ;;
  esac
}

# check_serve_options ARGUMENT...: the options of Serve in modules/server, which reads them.
check_serve_options() {
  while (($# > 0)); do
    case $1 in
      --demo | --demo=* | --config=* | @* | --) ;;
      --config)
        (($# > 1)) || usage_error "--config needs a file."
        shift
        ;;
      *) usage_error "Unknown argument: $1" ;;
    esac
    shift
  done
}
