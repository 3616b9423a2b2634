"""Prints scikit-learn's processor seconds to train and to predict, on one core.

scikit.py plain|intel TRAIN TEST|first ESTIMATOR OPTIONS_AS_JSON

With "first" in place of a test set, it times one fit, which is the first of this process.
"""
import json
import os
import sys
import time

os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

from sklearn.datasets import load_svmlight_files

kind, train_path, test_path, estimator, options = sys.argv[1:]
if kind == "intel":
    from sklearnex import svm
else:
    from sklearn import svm


def least(work, runs=5):
    """As in processor.js."""
    times = []
    while len(times) < runs and sum(times) < 3:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


first = test_path == "first"
train, labels, test, _ = load_svmlight_files([train_path, train_path if first else test_path], zero_based=False)
if train.shape[1] < 1000:
    train, test = train.toarray(), test.toarray()
else:
    for matrix in (train, test):
        matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
model = getattr(svm, estimator)(cache_size=512, **json.loads(options))
if first:
    print(least(lambda: model.fit(train, labels), 1))
else:
    print(least(lambda: model.fit(train, labels)), least(lambda: model.predict(test)))
