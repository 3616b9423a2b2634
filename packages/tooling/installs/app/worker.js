import { detectFaces } from "@svmface/face";

addEventListener("message", ({ data }) => postMessage(detectFaces(data)));
