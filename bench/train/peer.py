# dlib's HOG trainer, set up as in its fhog_object_detector example: photos doubled in size and mirrored, a window of 80×80, C = 1.
import json, sys, time
import dlib

def load(photos):
    images = [dlib.resize_image(dlib.load_rgb_image(photo["name"]), 2.0) for photo in photos]
    doubled = lambda b: dlib.rectangle(*(round(2 * v) for v in (b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"])))
    return images, [[doubled(box) for box in photo["boxes"]] for photo in photos]

training, testing = json.load(sys.stdin)
options = dlib.simple_object_detector_training_options()
options.add_left_right_image_flips, options.C, options.num_threads = True, 1, int(sys.argv[1])
start = time.perf_counter()
detector = dlib.train_simple_object_detector(*load(training), options)
seconds = time.perf_counter() - start
found = [[{"x": r.left() / 2, "y": r.top() / 2, "width": r.width() / 2, "height": r.height() / 2, "score": 1} for r in detector(image)]
         for image in load(testing)[0]]
print(json.dumps({"seconds": seconds, "found": found}))
