import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

export default tseslint.config(
  tseslint.configs.recommendedTypeChecked,
  reactHooks.configs['recommended-latest'],
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      curly: 'error',
      eqeqeq: 'error',
      'react-hooks/exhaustive-deps': 'error',
      // Lumino signals take a method and its receiver as two arguments.
      '@typescript-eslint/unbound-method': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(Identifier, JSXIdentifier)[name=/^(innerHTML|dangerouslySetInnerHTML)$/]',
          message: 'Notebook text must stay text.'
        }
      ]
    }
  },
  // The runner awaits what `test` returns.
  { files: ['test/**'], rules: { '@typescript-eslint/no-floating-promises': 'off' } }
);
