// Peak memory and time of `svmface detect --jobs 2`, on 200, 2,000 and 6,000 photos.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { main } from "@svmface/cli";
import { listImages } from "@svmface/node";
import { shared } from "../../packages/tooling/needs.js";

const [count] = process.argv.slice(2).map(Number);
if (count) {
  const photos = await listImages(shared("data/fddb"));
  await main([
    "detect",
    "--json",
    "--jobs",
    "2",
    ...Array.from({ length: count }, (_, i) => photos[i % photos.length]),
  ]);
  console.error(
    `${count} photos: ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB, ${process.uptime().toFixed(1)} s`,
  );
} else {
  for (const each of ["200", "2000", "6000"])
    execFileSync(process.execPath, [fileURLToPath(import.meta.url), each], {
      stdio: ["ignore", "ignore", "inherit"],
    });
}
