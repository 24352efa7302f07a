// Apart from read-values.ts, so that a command can know these flags without loading the charts.

const LIST = { type: 'string', multiple: true } as const;

export const VALUE_FLAGS = {
  values: { ...LIST, short: 'f', offer: 'files' },
  set: LIST,
  'set-string': LIST,
  'set-json': LIST,
  'set-file': LIST,
  'set-literal': LIST,
  preset: { ...LIST, offer: ['ha', 'cert-manager'] },
  extension: { ...LIST, offer: 'folders' },
  'kube-version': { type: 'string' },
} as const;

export const SECRETS_FLAG = { type: 'string', choices: ['include', 'omit'] } as const;

export const VALUE_FLAGS_HELP = `Values, from the lowest precedence to the highest:
  --preset NAME           ha or cert-manager
  -f, --values FILE       a values file, or - for standard input; KEY=FILE puts a chart's own file under its key
  --set-json K=JSON       a JSON value, or one whole JSON object
  --set K=V               a.b=c,d[0]=e,f={x,y}; true, false, null and whole numbers are typed
  --set-string K=V        the same, but always text
  --set-file K=FILE       a file's text
  --set-literal K=V       text in which commas and backslashes mean nothing
  --extension DIR         a third party's extension: its folder, or its npm package
  --kube-version VERSION  the cluster's version, to be checked against the charts
`;

export type ListFlag = Exclude<keyof typeof VALUE_FLAGS, 'kube-version'>;
export type ValueFlags = { readonly [Flag in ListFlag]?: readonly string[] } & { readonly 'kube-version'?: string };
