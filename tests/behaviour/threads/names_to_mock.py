# What Fathom refuses to do can still be named, and so replaced by a test.
import ctypes
import os
import shutil
import ssl
import urllib.request

names = ctypes.CDLL, os.getloadavg, os.setsid, os.statvfs, shutil.disk_usage, urllib.request.HTTPSHandler
print(all(map(callable, names)))  # expect: True
context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
print(context.verify_mode.name, issubclass(ssl.SSLError, OSError))  # expect: CERT_REQUIRED True
