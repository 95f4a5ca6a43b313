case $GOLDPATH_SOURCE in
  *.whl | *.whl#*) python3 -I -m pip install --no-index --target "$GOLDPATH_HOME" "$GOLDPATH_SOURCE" ;;
  # Away from the checkout, which may choose another Rust.
  *://*#?*) (cd / && cargo install --locked --root "$GOLDPATH_HOME" --git "${GOLDPATH_SOURCE%#*}" --rev "${GOLDPATH_SOURCE##*#}" goldpath) ;;
  *) echo "In this job's file, set GOLDPATH_SOURCE to GIT-URL#TAG or to a wheel." >&2; exit 2 ;;
esac
