const VIDEO_NAME =
  /\.(mp4|m[124o]v|qt|mkv|webm|avi|mpe?g|vob|ts|mts|m2ts|wmv|asf|flv|f4v|ogv|3g[p2]|mxf|dv|y4m|ivf|h?26[45]|hevc|mjpe?g)$/i;

/** Whether a path's extension is that of a video. */
export const isVideo = (path: string): boolean => VIDEO_NAME.test(path);

/** The indices of some files, in groups that can be worked on together: each video alone, and the pictures between them. */
export function splitAtVideos(files: readonly string[]): number[][] {
  const groups: number[][] = [];
  for (const [index, file] of files.entries()) {
    if (index === 0 || isVideo(file) || isVideo(files[index - 1])) groups.push([]);
    groups[groups.length - 1].push(index);
  }
  return groups;
}
