# Prints how many of a product to keep in stock.
case "$1" in
standard) echo 20 ;;
*) echo "unknown: $1"; exit 1 ;;
esac
