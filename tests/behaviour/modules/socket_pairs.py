# What an event loop needs: a selector that another thread can wake through a pair of sockets.
import _thread
import selectors
import socket

left, right = socket.socketpair()
with left, right, selectors.DefaultSelector() as selector:
    selector.register(right, selectors.EVENT_READ, "right")
    print(selector.select(0.001))  # expect: []
    _thread.start_new_thread(left.sendall, (b"hello",))
    print([key.data for key, _ in selector.select()], right.recv(4))  # expect: ['right'] b'hell'
print(socket.inet_ntoa(socket.inet_aton("10.1")))  # expect: 10.0.0.1
