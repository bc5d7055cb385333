def convert(items):
    try:
        items[5]
    except IndexError as error:
        raise ValueError from error


def retry(attempt):
    try:
        1 / attempt
    except ZeroDivisionError:
        try:
            retry("text")
        except TypeError as error:
            print(error.__context__.__traceback__.tb_frame.f_locals["attempt"])  # expect: 0


retry(0)
try:
    convert([1])
except ValueError as error:
    print(error.__cause__.__traceback__.tb_frame.f_locals)  # expect: {'items': [1]}
