import sys
from collections import defaultdict


def main():
    requests = defaultdict(int)
    sent = defaultdict(int)
    with open(sys.argv[1], encoding="utf-8") as log:
        for line in log:
            fields = line.split(" ")
            path, status, size = fields[6], fields[8], int(fields[9])
            requests[status] += 1
            sent[path] += size
    for status, count in sorted(requests.items()):
        print(status, count)
    for path, total in sorted(sent.items(), key=lambda entry: -entry[1])[:3]:
        print(path, total)


main()
