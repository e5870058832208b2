# Gives the recorded reply to each kind of request, and keeps the requests.
while read -r request; do
    printf '%s\n' "$request" >>protocol/received.jsonl
    op=${request#'{"op":"'}
    cat "protocol/${op%%'"'*}.json"
done
