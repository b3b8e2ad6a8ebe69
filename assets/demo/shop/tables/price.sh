# Prints the price of a product, in cents.
case "$1" in
standard) echo 1000 ;;
*) echo "unknown: $1"; exit 1 ;;
esac
