"""Prints scikit-learn's seconds to train and to predict, on one core: scikit.py plain|intel TRAIN TEST C GAMMA."""
import os
import sys
import time

os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

from sklearn.datasets import load_svmlight_files

if sys.argv[1] == "intel":
    from sklearnex.svm import SVC
else:
    from sklearn.svm import SVC


def least(work):
    """As `time` in timing.js."""
    times = []
    while len(times) < 5 and sum(times) < 3:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


train, labels, test, _ = load_svmlight_files(sys.argv[2:4], zero_based=False)
if train.shape[1] < 1000:
    train, test = train.toarray(), test.toarray()
else:
    for matrix in (train, test):
        matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
model = SVC(C=float(sys.argv[4]), gamma=float(sys.argv[5]), cache_size=512)
print(least(lambda: model.fit(train, labels)), least(lambda: model.predict(test)))
