export { gotoLine, searchKeymap, selectNextOccurrence } from "@codemirror/search";
