// One build for each kind of map. `development` makes Babel write each tag's place into its call.
const BUILDS = {
  "cheap-module-source-map": { devtool: "cheap-module-source-map", development: true },
  "plain-cheap-module-source-map": { devtool: "cheap-module-source-map", development: false },
  "plain-eval-source-map": { devtool: "eval-source-map", development: false },
  "plain-source-map": { devtool: "source-map", development: false },
  eval: { devtool: "eval", development: true },
};

export default Object.entries(BUILDS).map(([name, { devtool, development }], index) => ({
  name,
  mode: "development",
  entry: "./src/main.jsx",
  devtool,
  output: {
    path: `${import.meta.dirname}/dist/${name}`,
    publicPath: `/${name}/`,
    uniqueName: name,
  },
  module: {
    rules: [
      {
        test: /jsx$/,
        loader: "babel-loader",
        options: { presets: [["@babel/preset-react", { runtime: "automatic", development }]] },
      },
    ],
  },
  ...(index === 0 && { devServer: { hot: "only", liveReload: false } }),
}));
