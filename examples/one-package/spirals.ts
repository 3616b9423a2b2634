// @svmface/smo on its own: learns three spirals, and prints the class of each place in the plane.
import { gridSearch, predict, trainSvm } from "@svmface/smo";

const MARKS = ["#", "o", "."];
const labels = Array.from({ length: 450 }, (_, i) => MARKS[i % 3]);
const vectors = labels.map((_, i) => {
  const radius = (i + 20) / 470;
  const angle = 5 * radius + (2 * Math.PI * i) / 3 + 0.4 * Math.sin(i * i);
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
});

const { best } = await gridSearch({ vectors, labels });
const model = await trainSvm({ vectors, labels }, best);

for (let row = -12; row <= 12; row++) {
  const places = Array.from({ length: 51 }, (_, column) => [column / 25 - 1, row / 12]);
  console.log(predict(model, places).join(""));
}
const right = predict(model, vectors).filter((label, i) => label === labels[i]).length;
console.log(`${right} of ${labels.length} training points are on their own side.`);
