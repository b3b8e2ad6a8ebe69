# Prints the weight of a product, in grams.
case "$1" in
standard) echo 250 ;;
*) echo "unknown: $1"; exit 1 ;;
esac
