# Tokens that are not verified, fixed signing keys and endpoints open to anyone.
name: api-auth
patterns:
  - id: jwt-signature-off
    title: JWT signature check switched off
    <<: &signature
      cwe: CWE-347
      description: The token's signature is not required or not checked, so anyone can write a token with any claims.
      advice: Verify the signature, with a fixed list of algorithms, before using any claim.
    severity: medium
    confidence: 7
    files: &code ['*.py', '*.pyw', '*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts', '*.cts',
      '*.vue', '*.svelte', '*.java', '*.kt', '*.scala', '*.groovy', '*.php', '*.phtml', '*.inc', '*.rb',
      '*.rake', '*.erb', '*.cs', '*.cshtml', '*.razor', '*.vb', '*.go', '*.rs', '*.swift', '*.dart']
    regex: |-
      (?x)
        ["']verify_signature["']\s*:\s*False
      | jwt\.decode\(.*\bverify\s*=\s*False
      | JWT\.decode[(\ ][^,]+,\s*nil,\s*false
      | RequireSignedTokens\s*=\s*false
      | \bSignatureValidator\s*=.*=>\s*new\ J
      | insecure_disable_signature_validation\(\)
    unless: '(?i)unverified'
    examples:
      file: app.py
      match: ['jwt.decode(token, options={"verify_signature": False})', 'RequireSignedTokens = false,']
      no_match: ['jwt.decode(token, key, algorithms=["RS256"])']

  - id: jwt-none-algorithm
    title: Unsigned JWTs accepted or issued
    <<: *signature
    severity: high
    confidence: 8
    files: *code
    regex: |-
      (?x)
        \bjwt\.(?:sign|encode)\(.*\balgorithm\s*[:=]\s*["']none["']
      | \balgorithms["']?\s*(?:=>|[:=])\s*\[[^\]]*["'](?i:none)["']
      | jwt\.UnsafeAllowNoneSignatureType
    examples:
      file: app.py
      match: ['jwt.verify(token, key, { algorithms: ["HS256", "none"] })']
      no_match: ['jwt.verify(token, key, { algorithms: ["HS256"] })']

  - id: jwt-parsed-unverified
    title: JWT read without verification
    <<: *signature
    severity: medium
    confidence: 6
    files: *code
    regex: |-
      (?x)
        \.parse(?:ClaimsJwt|UnsecuredClaims)\(
      | \.ParseUnverified\(
      | \bjwt\.decode\(\s*req\.(?:headers|cookies)[^,]*$
      | ValidateIssuerSigningKey\s*=\s*false
    examples:
      file: app.py
      match: ['Jwts.parser().parseClaimsJwt(token)']
      no_match: ['Jwts.parser().verifyWith(key).build().parseSignedClaims(token)']

  - id: jwt-expiry-off
    title: JWT expiry check switched off
    cwe: CWE-613
    description: An expired token is accepted, so a stolen one works for ever.
    advice: Check the expiry, and renew tokens with a refresh token.
    severity: medium
    confidence: 8
    files: *code
    regex: |-
      (?x)
        (?:ValidateLifetime|RequireExpirationTime|validate_exp)\s*=\s*false
      | ignoreExpiration\s*:\s*true
      | ["']verify_exp["']\s*:\s*False
      | verify_expiration:\s*false
    examples:
      file: app.py
      match: ['ValidateLifetime = false,']
      no_match: ['ValidateLifetime = true,']

  - id: jwt-audience-off
    title: JWT issuer or audience check switched off
    cwe: CWE-287
    description: A token that was issued for another application, or by another issuer, is accepted.
    advice: Check both the issuer and the audience.
    severity: medium
    confidence: 7
    files: *code
    regex: 'Validate(?:Issuer|Audience)\s*=\s*false|["'']verify_(?:aud|iss)["'']\s*:\s*False|Skip(?:ClientID|Issuer)Check:\s*true'
    examples:
      file: app.py
      match: ['ValidateAudience = false,']
      no_match: ['ValidateAudience = true,']

  - id: jwt-literal-key
    title: JWT signed with a literal key
    <<: &signing-key
      cwe: CWE-798
      description: The signing key is in the source, so whoever reads it can forge tokens and sessions.
      advice: Load a long random key from the environment or a secret store, and rotate this one.
    severity: high
    confidence: 8
    files: *code
    regex: |-
      (?x)
      (?:
          \b(?:jwt|jsonwebtoken|JWT)(?:\.|::)(?:sign|verify|encode|decode)\((?:\{[^{}]*\}|[^,{}()]+),\s*
          (?:key=)?
        | Algorithm\.HMAC\d+\(
        | \.signWith\(SignatureAlgorithm\.HS\d+,\s*
        | (?:\.setSigningKey|hmacShaKeyFor)\(
        | \.SignedString\(\[\]byte\(
        | codingKey::from_secret\(b?
      )["'](?<secret>[^"'\s$]{3,})["']
    examples:
      file: app.py
      match: ['jwt.sign({ id }, "{{alnum:16}}")', 'Algorithm.HMAC256("{{alnum:16}}")']
      no_match: ['jwt.sign({ id }, process.env.JWT_KEY)']

  - id: dotnet-literal-signing-key
    title: Token signed with a literal key
    <<: *signing-key
    severity: high
    confidence: 8
    files: &dotnet ['*.cs', '*.cshtml', '*.razor', '*.vb']
    regex: 'SymmetricSecurityKey\(\s*(?:[\w.]+\.GetBytes|Convert\.FromBase64String)\(\s*"(?<secret>[^"]{3,})"'
    examples:
      file: App.cs
      match: ['new SymmetricSecurityKey(Encoding.UTF8.GetBytes("{{alnum:32}}"))']
      no_match: ['new SymmetricSecurityKey(Encoding.UTF8.GetBytes(config["Jwt:Key"]))']

  - id: signing-key-fallback
    title: Signing key falls back to a literal
    <<: *signing-key
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
      (?:
          (?:JWT|SESSION|TOKEN|COOKIE)_SECRET(?:_KEY)?["'\])]*\s*(?:\|\||\?\?|\bor)
        | (?:getenv|environ\.get|ENV\.fetch)\(["'](?:JWT_SECRET(?:_KEY)?|SECRET_KEY)["'],
      )\s*["'](?<secret>[^"'\s$]{3,})["']
    examples:
      file: app.py
      match: ['const key = process.env.JWT_SECRET || "{{alnum:12}}"']
      no_match: ['const key = process.env.JWT_SECRET']

  - id: session-literal-key
    title: Session cookie signed with a literal key
    <<: *signing-key
    severity: medium
    confidence: 7
    files: *code
    regex: '(?:[sS]ession\(\{\s*secret:\s*|\.use\(cookieParser\(|NewCookieStore\(\[\]byte\()["''](?<secret>[^"''\s$]{3,})["'']'
    examples:
      file: app.py
      match: ['app.use(session({ secret: "{{alnum:12}}" }))']
      no_match: ['app.use(session({ secret: config.sessionKey }))']

  - id: literal-cryptographic-key
    title: Signing or encryption key is a literal
    <<: *signing-key
    severity: medium
    confidence: 6
    files: *code
    regex: |-
      (?ix)
      (?:
          (?:(?:jwt|signing|encryption|hmac|aes|cipher)_?(?:key|secret)|(?:token|session|cookie)_?secret)
          ["'\]]*\s*(?::\s*\w+\s*)?(?::?=|:)\s*
          (?:\[\]byte\(|Buffer\.from\(|[\w.]+\.GetBytes\(|b)?
        | (?:key|secret)\ =\ new\ TextEncoder\(\)\.encode\(
      )
      ["'](?<secret>[^"'${<%]{4,})["']\)?\s*(?:[;,]|$)
    unless: '(?i)["''][\w.:/ -]*(?:key|secret|token|jwt)[\w.:/ -]*["'']\)?\s*[;,]?\s*$'
    examples:
      file: app.py
      match: ['app.config["JWT_KEY"] = "{{lower:6}}"', 'var signingKey = []byte("{{lower:4}} {{lower:5}}")']
      no_match: ['JWT_KEY = os.environ["JWT_KEY"]', 'SIGNING_KEY = "signing_key"', 'jwtKey: ""']

  - id: framework-literal-key
    title: Framework's signing key is a literal
    <<: *signing-key
    severity: medium
    confidence: 7
    files: ['*.py', '*.pyw']
    regex: |-
      (?x)
      ^\s*(?:\w+\.secret_key|(?:\w+\.config\[["'])?(?:JWT_SECRET|(?:JWT_)?SECRET_KEY)(?:["']\])?)
      (?::\s*str)?\s*=\s*
      (?:os\.(?:getenv|environ\.get)\([^,()]+,\s*|os\.(?:getenv|environ\.get)\([^,()]+\)\s*or\s*)?
      b?["'](?<secret>[^"'{]{3,})["']\)?\s*(?:\#|$)
    examples:
      file: app.py
      match: ['app.secret_key = "dev"', 'SECRET_KEY = os.getenv("APP_KEY", "dev")']
      no_match: ['SECRET_KEY = os.environ["APP_KEY"]', 'SECRET_KEY = ""']

  - id: anonymous-state-change
    title: AllowAnonymous on a state-changing endpoint
    <<: &open
      cwe: CWE-306
      description: An endpoint that changes state or administers the application needs no sign-in.
      advice: Require authentication, and check the role of the caller.
    severity: medium
    confidence: 7
    files: *dotnet
    regex: |-
      (?x)
        AllowAnonymous\b.*\bHttp(?:Post|Put|Patch|Delete)\b
      | \bHttp(?:Post|Put|Patch|Delete)\b.*\bAllowAnonymous\b
      | \.Map(?:Post|Put|Patch|Delete)\(.*\.AllowAnonymous\(
    unless: '(?i)log-?in|sign-?(?:in|up)|register|token|refresh|forgot|reset|webhook|callback'
    examples:
      file: App.cs
      match:
        - '[AllowAnonymous, HttpDelete("{id}")]'
        - 'app.MapDelete("/orders/{id}", Remove).AllowAnonymous();'
      no_match: ['[AllowAnonymous, HttpGet]', '[AllowAnonymous, HttpPost("login")]']

  - id: spring-permit-all
    title: Spring Security permits every or admin requests
    <<: *open
    severity: medium
    confidence: 7
    files: ['*.java', '*.kt', '*.scala', '*.groovy']
    regex: '\.anyRequest\(\)\.permitAll\(\)|Matchers\((?:"/\*\*"|[^)]*"[^"]*/admin[^"]*"[^)]*)\)\.permitAll\(\)'
    examples:
      file: App.java
      match: ['auth.requestMatchers("/admin/**").permitAll()']
      no_match: ['auth.requestMatchers("/login").permitAll()']

  - id: rest-framework-open-default
    title: Django REST framework open by default
    <<: *open
    severity: medium
    confidence: 6
    files: ['*.py', '*.pyw']
    regex: 'DEFAULT_PERMISSION_CLASSES["'']\s*:\s*[\[(]\s*["''][\w.]*AllowAny'
    examples:
      file: app.py
      match: ['"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.AllowAny"],']
      no_match: ['"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],']

  - id: oauth-over-http
    title: OAuth allowed over plain HTTP
    cwe: CWE-319
    description: Signing keys may be fetched over plain HTTP, where they can be replaced.
    advice: Require HTTPS outside development.
    severity: low
    confidence: 7
    files: *code
    regex: 'RequireHttpsMetadata\s*=\s*false|OAUTHLIB_INSECURE_TRANSPORT["'']\]\s*=\s*["''](?:1|true)'
    examples:
      file: app.py
      match: ['options.RequireHttpsMetadata = false;']
      no_match: ['options.RequireHttpsMetadata = !env.IsDevelopment();']

  - id: signature-timing
    title: Signature or API key compared with ==
    cwe: CWE-208
    description: An ordinary comparison stops at the first difference, so its timing gives the value away.
    advice: Compare in constant time.
    severity: low
    confidence: 6
    files: *code
    regex: '(?i)headers(?:\.get\(|\[)["'']x-(?:api-key|[\w-]*signature[\w-]*)["''][\])]\s*[!=]==?\s*[a-z]'
    unless: '=\s*(?:null|undefined|None|nil)\b'
    examples:
      file: app.py
      match: ['if request.headers["X-Api-Key"] == API_KEY:']
      no_match: ['if hmac.compare_digest(request.headers["X-Api-Key"], API_KEY):']
