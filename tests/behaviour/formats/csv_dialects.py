# csv: quoting and escaping, in both directions.
import csv
import io


def written(row, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerow(row)
    return file.getvalue()


print(repr(written(["a,b", 'c"d', None, 1.5])))  # expect: '"a,b","c""d",,1.5\r\n'
print(repr(written(["a;b"], delimiter=";", quoting=csv.QUOTE_NONE, escapechar="!")))  # expect: 'a!;b\r\n'
print(repr(written(["a", 1], quoting=csv.QUOTE_NONNUMERIC)), repr(written([""])))  # expect: '"a",1\r\n' '""\r\n'

reader = csv.reader(['a,"b\n', 'c""",\n', "\n", "d"])
print(list(reader), reader.line_num)  # expect: [['a', 'b\nc"', ''], [], ['d']] 4
print(next(csv.reader(['1, "2"'], quoting=csv.QUOTE_NONNUMERIC, skipinitialspace=True)))  # expect: [1.0, '2']

for lines in (
    ['"a"b'],  # expect: ',' expected after '"'
    ['"a'],  # expect: unexpected end of data
):
    try:
        list(csv.reader(lines, strict=True))
    except csv.Error as error:
        print(error)
