# Prints the postage to a country, in cents.
case "$1" in
standard) echo 499 ;;
*) echo "unknown: $1"; exit 1 ;;
esac
