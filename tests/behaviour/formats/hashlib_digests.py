# Every digest that hashlib guarantees gives the standard result, however its input is cut up.
import hashlib
import hmac

data = bytes(range(256)) * 3
summary = hashlib.sha256()
for name in sorted(hashlib.algorithms_guaranteed):
    length = (300,) if name.startswith("shake") else ()
    whole = hashlib.new(name, data)
    begun = hashlib.new(name, data[:129])
    resumed = begun.copy()
    resumed.update(memoryview(data)[129:])
    assert whole.name == name
    assert whole.hexdigest(*length) == resumed.digest(*length).hex() != begun.hexdigest(*length)
    summary.update(whole.digest(*length))
print(summary.hexdigest()[:32])  # expect: 643a72e4ccd741de42b91187f3d0cd81

for blake in (hashlib.blake2b, hashlib.blake2s):
    print(blake(data, digest_size=8, key=b"k", salt=b"s", person=b"p", node_offset=5, last_node=True).hexdigest())
# expect: a8e7efae38f4290d
# expect: 52cb46c0121ba95c
print(hmac.new(b"key", b"message", "md5").hexdigest())  # expect: 4e4748e62b463521f6775fbf921234b5

try:
    hashlib.sha1("text")
except TypeError as error:
    print(error)  # expect: Strings must be encoded before hashing
print(__import__("inspect").signature(hashlib.md5))  # expect: (data=b'', *, usedforsecurity=True, string=None)
