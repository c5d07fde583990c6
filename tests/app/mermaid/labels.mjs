// Prints the label of each state and edge that Mermaid's own parser finds in a diagram, one a line.
import {readFileSync} from 'node:fs';
import {JSDOM} from 'jsdom';

globalThis.window = new JSDOM('').window;
globalThis.document = window.document;
const {default: mermaid} = await import('mermaid');

const text = readFileSync(process.argv[2], 'utf8');
await mermaid.parse(text);
const {nodes, edges} = (await mermaid.mermaidAPI.getDiagramFromText(text)).db.getData();

// Mermaid keeps an entity in this form until it draws.
const decode = (label) => label.replace(/\uFB02\u00B0\u00B0(\d+)\u00B6\u00DF/g, (_, code) => String.fromCodePoint(code));
for (const node of nodes) console.log(`state ${node.id} in ${node.parentId ?? 'chart'}: ${decode(node.label)}`);
for (const edge of edges) console.log(`edge ${edge.start} ${edge.end}: ${decode(edge.label)}`);
