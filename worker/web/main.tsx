import { render } from "preact";

render(<h1>slashwire</h1>, document.body);
