# Prints the import duty of a country, in basis points.
case "$1" in
standard) echo 0 ;;
*) echo "unknown: $1"; exit 1 ;;
esac
