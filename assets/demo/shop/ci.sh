# Every table must parse, and know its first row.
for table in tables/*.sh; do
	sh "$table" standard || exit 1
done
