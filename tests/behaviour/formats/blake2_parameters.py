# Every parameter of BLAKE2 reaches the digest, however the input is cut around the ends of blocks.
import hashlib

OPTIONS = dict(digest_size=17, key=b"key", salt=b"salt", person=b"me", fanout=2, depth=3, leaf_size=2**32 - 1)
OPTIONS |= dict(node_offset=2**48 - 1, node_depth=1, inner_size=32, last_node=True)

for blake in hashlib.blake2b, hashlib.blake2s:
    summary = hashlib.sha1()
    for options in {}, OPTIONS, *({name: value} for name, value in OPTIONS.items()):
        for size in 0, 1, 63, 64, 65, 128, 129, 256, 257, 100_000:
            data = (bytes(range(251)) * 400)[:size]
            start = blake(data[: size // 3], **options)
            start.digest()
            rest = start.copy()
            rest.update(data[size // 3 :])
            assert rest.digest() == blake(data, **options).digest()
            summary.update(rest.digest())
    print(summary.hexdigest())
# expect: abcb8c344da86b68ae4c186ed3c0346b6fc5bd25
# expect: b97efae7f76fb82102e9d9404bc403eb65df253d
