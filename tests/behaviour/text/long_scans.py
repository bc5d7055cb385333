# Methods that scan many characters at once agree with a plain loop, wherever in a block the odd character lies.
import json

for filler, odd in ["ab", "aé", "éa", "aт", "тa", "т\u0142", "a😀", "😀a", "B\u0442"]:
    for size in (1, 3, 4, 7, 8, 9, 15, 16, 17, 33, 64, 65, 80):
        for place in {0, size // 2, max(size - 2, 0), size - 1}:
            before, after = filler * place, filler * (size - place - 1)
            text = before + odd + after
            assert text.find(odd) == text.rfind(odd) == place and text.count(odd) == 1
            assert text.count(filler) == size - 1
            assert text.find(filler + odd) == text.rfind(filler + odd) == place - 1
            assert text.split(odd) == [before, after]
            assert text.replace(odd, "") == before + after and text.replace(filler, "") == odd
            assert text.replace(odd, "-") == before + "-" + after
            assert text[:place] == before and text[place + 1 :] == after
            assert (before + "\u2028" + after).splitlines() == ([before, after] if after else [before])
            assert (before + "\x1f" + after).split() == [part for part in (before, after) if part]
            assert not (before + "!" + after).isalnum() and text.isalpha() == ("😀" not in text)
            for name in "upper", "lower", "swapcase":
                assert getattr(text, name)() == "".join(getattr(letter, name)() for letter in text)
            assert repr(before + "'" + after) == '"' + before + "'" + after + '"'
            assert repr(text + "'\"\\\0") == "'" + text + "\\'\"\\\\\\x00'"
            assert json.dumps(before + "\n" + after, ensure_ascii=False) == '"' + before + "\\n" + after + '"'
            assert json.loads(json.dumps(text)) == text
            for name in "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "unicode_escape", "raw_unicode_escape":
                encoded = text.encode(name)
                assert encoded == before.encode(name) + odd.encode(name) + after.encode(name)
                assert encoded.decode(name) == text
            assert text.encode("utf-7").decode("utf-7") == text

print(("a" * 5000).count("a"), ("т" * 5000).count("т"), b"\xff\0".hex() * 200 == (b"\xff\0" * 200).hex())  # expect: 5000 5000 True
print(("it's a dog-eat-dog @world[" * 2).title())  # expect: It'S A Dog-Eat-Dog @World[It'S A Dog-Eat-Dog @World[
print((b"\xc1\xe1`{@[" * 4).swapcase() == b"\xc1\xe1`{@[" * 4, (" " * 20 + "\x1c").isspace(), (b" " * 20 + b"\x1c").isspace())  # expect: True True False
print(("abc" * 20).translate({97: None, 98: "é", 99: 100}) == "éd" * 20)  # expect: True
print(("a" * 40 + "\ud800b").encode("utf-16-be", "replace")[-6:])  # expect: b'\x00a\x00?\x00b'
print((b"a\0" * 600 + b"\0\xdcb\0").decode("utf-16-le", "replace")[-3:] == "a\ufffdb")  # expect: True
print((b"a\0\0\0" * 9 + b"\0\0\x11\0").decode("utf-32-le", "ignore"))  # expect: aaaaaaaaa
print((("é" * 300).encode() + b"\xc3(").decode(errors="backslashreplace")[-6:])  # expect: é\xc3(
