.<name>:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    # Which goldpath: GIT-URL#TAG or GIT-URL#COMMIT, which is compiled once, or a wheel's URL or path.
    GOLDPATH_SOURCE: "<source>"
    # The folder that holds cases/.
    GOLDPATH_ROOT: <root>

# A job of its own, so that none of the branch's code can alter what is cached.
<name>-install:
  extends: .<name>
  image: <image> # a git URL needs rust:1-bookworm, and a wheel python:3-bookworm
  variables:
    GOLDPATH_HOME: $CI_PROJECT_DIR/.goldpath
  cache:
    key: <name>
    paths: [.goldpath]
  script:
    - |
      if [ "$(cat .goldpath/source 2>/dev/null)" != "$GOLDPATH_SOURCE" ]; then
        rm -rf .goldpath
        <install>
        echo "$GOLDPATH_SOURCE" > .goldpath/source
      fi
  artifacts:
    paths: [.goldpath/bin]
    expire_in: 1 week

<name>:
  extends: .<name>
  image: python:3-bookworm # one with git, and with the programs that your cases run
  needs: [<name>-install]
  # `parallel: 4` spreads the cases over four jobs.
  variables:
    GIT_DEPTH: "0" # --base reads the protected branch
  script:
    # Build or install the programs that your cases run here.
    - |
      export PATH="$PWD/.goldpath/bin:$PATH"
      # A merge request's target branch, or what the branch was before this push.
      if [ -n "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" ]; then
        BASE=refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
        # In a fork, `origin` is the fork.
        [ "$CI_MERGE_REQUEST_PROJECT_URL" = "$CI_PROJECT_URL" ] && remote=origin || remote=$CI_MERGE_REQUEST_PROJECT_URL.git
        git fetch "$remote" "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:$BASE"
      else
        case $CI_COMMIT_BEFORE_SHA in *[!0]*) BASE=$CI_COMMIT_BEFORE_SHA ;; *) BASE=HEAD ;; esac
      fi
      goldpath run --ci --root "./$GOLDPATH_ROOT" --base "$BASE" --shard "${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}" \
        --pending-dir goldpath-results/pending \
        --html goldpath-results/report.html \
        --junit goldpath-results/junit.xml
  artifacts:
    when: always
    paths: [goldpath-results]
    reports:
      junit: goldpath-results/junit.xml
