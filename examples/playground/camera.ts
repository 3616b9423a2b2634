// The camera, which is never left running while the page shows it off.

const REASONS: Record<string, string> = {
  NotAllowedError:
    "This page is not allowed to use the camera. Allow it in the browser's settings for this site.",
  NotFoundError: "No camera was found.",
  NotReadableError: "The camera could not be started. Another program may be using it.",
};

export type CameraState = "off" | "starting" | "on";

export interface CameraListener {
  onState(state: CameraState): void;
  onFrame(): void;
  onError(sentence: string): void;
}

function stopTracks(stream?: MediaStream): void {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

export function createCamera({ onState, onFrame, onError }: CameraListener) {
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  let state: CameraState = "off";
  let stream: MediaStream | undefined;
  /** Counts the stops, so that a start that one has overtaken can tell. */
  let stops = 0;

  function setState(next: CameraState): void {
    state = next;
    onState(state);
  }

  function stop(): void {
    stops++;
    stopTracks(stream);
    stream = undefined;
    video.srcObject = null;
    if (state !== "off") setState("off");
  }

  function fail(sentence: string): void {
    stop();
    onError(sentence);
  }

  async function open(isWanted: () => boolean): Promise<void> {
    const opened = await navigator.mediaDevices.getUserMedia({ video: true });
    if (!isWanted()) return stopTracks(opened);
    video.srcObject = stream = opened;
    for (const track of opened.getTracks())
      track.onended = () => isWanted() && fail("The camera was disconnected.");
    await video.play();
    if (!isWanted()) return;
    setState("on");
    video.requestVideoFrameCallback(function next() {
      if (!isWanted()) return;
      onFrame();
      video.requestVideoFrameCallback(next);
    });
  }

  function start(): void {
    if (!navigator.mediaDevices) {
      onError("Browsers offer the camera only over HTTPS, or on localhost.");
      return;
    }
    const seen = stops;
    const isWanted = () => seen === stops;
    setState("starting");
    open(isWanted).catch(
      ({ name, message }) => isWanted() && fail(REASONS[name] ?? `Cannot use the camera: ${message}`),
    );
  }

  return {
    stop,
    toggle: () => (state === "off" ? start() : stop()),
    /** The video, while the camera is on. */
    source: () => (state === "on" ? video : undefined),
  };
}
