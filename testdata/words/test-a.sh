sh src/a.sh | grep -q new || { echo not new; exit 1; }
echo passed
