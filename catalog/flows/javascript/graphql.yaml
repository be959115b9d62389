# GraphQL's resolver maps and field configurations, TypeGraphQL and Pothos.
languages: [javascript]

entry_points:
  - kind: graphql
    patterns: ['.Query|Mutation|Subscription =', '.resolve = if type ~ .', '.resolve = if args ~ .']
    parameters: [graphql.parent, graphql.arguments]
  - kind: graphql
    patterns: ['@.FieldResolver']

sources:
  request: [graphql.arguments, '@.Arg']

sanitizers:
  nosql-injection:
    - maybe graphql.arguments # The schema decides whether one can be an object.

operations:
  unforgeable: [graphql.arguments]

examples:
  - name: GraphQL resolvers
    files:
      schema.js: |
        const { GraphQLString } = require("graphql");
        const { execSync } = require("child_process");
        const resolvers = {
          Query: {
            ping: (parent, { host }) => execSync("ping " + host), // finding: command-injection
            uptime: (parent) => execSync("uptime " + parent.flags), // clean: command-injection
          },
        };
        const field = { type: GraphQLString, resolve: (_, args) => execSync("dig " + args.name) }; // finding: command-injection
