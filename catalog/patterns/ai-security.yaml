# Untrusted text in prompts, and model output that is trusted as if it were code.
name: ai-security
patterns:
  - id: model-output-evaluated
    title: Model output run as code
    cwe: CWE-94
    description: Text in the prompt can steer the model, so its answer is untrusted. Here it is run as code.
    advice: Have the model choose among fixed operations, or run its code in a sandbox with no credentials.
    severity: medium
    confidence: 8
    files: &code ['*.py', '*.pyw', '*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts', '*.cts',
      '*.vue', '*.svelte', '*.java', '*.kt', '*.scala', '*.groovy', '*.php', '*.phtml', '*.inc', '*.rb',
      '*.rake', '*.erb', '*.cs', '*.cshtml', '*.razor', '*.vb', '*.go', '*.rs', '*.swift', '*.dart']
    regex: |-
      (?x)
      (?:(?:^|[^.\w])(?:eval|exec)|new\ Function|vm\.runIn\w+)\([^,]*(?:
          \.choices\[0\]\.(?:message\.content|text)
        | \.content\[0\]\.text
        | \.output_text\b
        | \b(?i:(?:llm|gpt|ai|model)_?(?:output|response|reply|answer|result|code|sql|query|command))\b
        | \bllm\.(?:invoke|predict|complete)\(
      )
    examples:
      file: app.py
      match: ['exec(reply.choices[0].message.content)', 'eval(llm_output)']
      no_match: ['json.loads(reply.choices[0].message.content)']

  - id: model-output-in-shell
    title: Model output run as a command
    cwe: CWE-78
    description: Text in the prompt can steer the model, so its answer is untrusted. Here it is run as a command.
    advice: Have the model choose among fixed commands, and validate their arguments.
    severity: medium
    confidence: 8
    files: *code
    regex: |-
      (?x)
      (?:os\.(?:system|popen)|subprocess\.\w+|execSync|shell_exec|Process\.Start)\([^,\[]*(?:
          \.choices\[0\]\.(?:message\.content|text)
        | \.content\[0\]\.text
        | \.output_text\b
        | \b(?i:(?:llm|gpt|ai|model)_?(?:output|response|reply|answer|result|code|sql|query|command))\b
        | \bllm\.(?:invoke|predict|complete)\(
      )
    examples:
      file: app.py
      match: ['subprocess.run(llm_response, shell=True)']
      no_match: ['subprocess.run(["say", llm_response])']

  - id: model-output-in-sql
    title: Model output run as SQL
    cwe: CWE-89
    description: Text in the prompt can steer the model, so its answer is untrusted. Here it is run as SQL.
    advice: Bind the answer as a parameter, or run it under a read-only role that sees only what the user may see.
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
      (?:
          \.(?:execute|executescript|executeQuery|raw)
        | \b(?:db|pool|conn|connection)\.query
        | read_sql(?:_query)?
        | FromSqlRaw
        | ExecuteSqlRaw
      )\([^,]*(?:
          \.choices\[0\]\.(?:message\.content|text)
        | \.content\[0\]\.text
        | \.output_text\b
        | \b(?i:(?:llm|gpt|ai|model)_?(?:output|response|reply|answer|result|code|sql|query|command))\b
        | \bllm\.(?:invoke|predict|complete)\(
      )
    examples:
      file: app.py
      match: ['cursor.execute(reply.choices[0].message.content)']
      no_match: ['cursor.execute("INSERT INTO answers VALUES (?)", [llm_output])']

  - id: model-output-as-html
    title: Model output written as HTML
    cwe: CWE-79
    description: Text in the prompt can steer the model, so its answer is untrusted. Here it is written as HTML.
    advice: Write it as text, or sanitize the HTML.
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
      (?:\.innerHTML\s*\+?=|__html:|mark_safe\(|Html\.Raw\(|render_template_string\()[^;,]*(?:
          \.choices\[0\]\.(?:message\.content|text)
        | \.content\[0\]\.text
        | \.output_text\b
        | \b(?i:(?:llm|gpt|ai|model)_?(?:output|response|reply|answer|result|code|sql|query|command))\b
        | \bllm\.(?:invoke|predict|complete)\(
      )
    unless: '(?i)sanitiz|purify|escape'
    examples:
      file: app.py
      match: ['box.innerHTML = data.choices[0].message.content']
      no_match: ['box.textContent = data.choices[0].message.content']

  - id: model-output-as-url
    title: Model output used as an address
    cwe: CWE-918
    description: Text in the prompt can steer the model, so its answer is untrusted. Here it chooses an address to contact.
    advice: Check the address against a list of allowed hosts.
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
      (?:requests\.(?:get|post)|httpx\.get|urlopen|\bfetch|axios\.get)\(\s*\w*(?:
          \.choices\[0\]\.(?:message\.content|text)
        | \.content\[0\]\.text
        | \.output_text\b
        | \b(?i:(?:llm|gpt|ai|model)_?(?:output|response|reply|answer|result|code|sql|query|command))\b
        | \bllm\.(?:invoke|predict|complete)\(
      )
    examples:
      file: app.py
      match: ['requests.get(llm_output)']
      no_match: ['requests.post(AUDIT_URL, data=llm_output)']

  - id: model-output-as-path
    title: Model output used as a file path
    cwe: CWE-22
    description: Text in the prompt can steer the model, so its answer is untrusted. Here it chooses a file.
    advice: Resolve the path and check that it stays inside one folder.
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
      (?:(?:^|[^.\w])open|os\.remove|rmtree|(?:read|write)FileSync)\(\s*\w*(?:
          \.choices\[0\]\.(?:message\.content|text)
        | \.content\[0\]\.text
        | \.output_text\b
        | \b(?i:(?:llm|gpt|ai|model)_?(?:output|response|reply|answer|result|code|sql|query|command))\b
        | \bllm\.(?:invoke|predict|complete)\(
      )
    examples:
      file: app.py
      match: ['open(llm_output).read()']
      no_match: ['open(path, "w").write(llm_output)']

  - id: system-message-injection
    title: User text in a system message
    <<: &prompt
      cwe: CWE-1427
      description: A user's text is placed among the application's instructions, where the model obeys it.
      advice: Keep the system prompt constant, send user text as a user message, and limit what the tools can do.
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
      role["']?\s*[:=]\s*["'](?:system|developer)["'],\s*["']?content["']?\s*[:=][^}]*?(?:
          request\.(?:
            args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES
          )\b
        | \b(?:req|request|ctx)\.(?:query|body|params|headers|cookies)\b
        | \b(?i:user_?(?:input|message|query|prompt|text))\b
      )
    examples:
      file: app.py
      match:
        - '{"role": "system", "content": f"You are a clerk. {user_input}"}'
        - '{ role: "system", content: req.body.persona }'
      no_match: ['[{"role": "system", "content": RULES}, {"role": "user", "content": user_input}]']

  - id: system-prompt-injection
    title: User text in a system prompt
    <<: *prompt
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
      (?:\b(?i:system_?(?:prompt|message|instructions?))\s*\+?[=:]|System(?:Chat)?Message\()[^,]*?(?:\{|\+\s*)(?:
          request\.(?:
            args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES
          )\b
        | \b(?:req|request|ctx)\.(?:query|body|params|headers|cookies)\b
        | \b(?i:user_?(?:input|message|query|prompt|text))\b
      )
    examples:
      file: app.py
      match: ['system_prompt = f"Answer as {user_input}"']
      no_match: ['ask(system_prompt=RULES, question=user_input)']

  - id: prompt-from-request
    title: User text spliced into a prompt
    <<: *prompt
    severity: low
    confidence: 6
    files: *code
    regex: |-
      (?x)
      \b[pP]rompt\s*\+?[=:]\s*(?:f["']|`|["']).{12,}?(?:\{|\+\s*)(?:
          request\.(?:
            args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES
          )\b
        | \b(?:req|request|ctx)\.(?:query|body|params|headers|cookies)\b
        | \b(?i:user_?(?:input|message|query|prompt|text))\b
      )
    examples:
      file: app.py
      match: ['const prompt = `Decide whether to refund: ${req.body.reason}`']
      no_match: ['const prompt = req.body.prompt']

  - id: client-supplied-messages
    title: Conversation taken whole from the request
    cwe: CWE-1427
    description: The client supplies whole messages, roles included, so it can write its own system prompt.
    advice: Accept only the text of user messages, and build the list on the server.
    severity: low
    confidence: 6
    files: *code
    regex: '\bmessages\s*[:=]\s*(?:req\.body\.messages\s*[,}]|request\.json\[["'']messages["'']\]\s*[,)])'
    examples:
      file: app.py
      match: ['client.chat.completions.create({ model, messages: req.body.messages })']
      no_match: ['client.chat.completions.create({ model, messages: history })']

  - id: agent-unrestricted-tool
    title: Agent given an unrestricted tool
    cwe: CWE-94
    description: The agent can run any code or request that a prompt talks it into.
    advice: Give it narrow tools, or run it in a sandbox with no credentials.
    severity: medium
    confidence: 7
    files: &python ['*.py', '*.pyw']
    regex: |-
      (?x)
        allow_dangerous_(?:code|requests|tools)\s*=\s*True
      | [=\[,(]\s*(?:PythonREPL(?:Tool)?|PythonAstREPLTool|ShellTool)\(
      | "use_docker"\s*:\s*False
    examples:
      file: app.py
      match: ['tools = [PythonREPLTool()]', 'create_csv_agent(llm, path, allow_dangerous_code=True)']
      no_match: ['create_csv_agent(llm, path, allow_dangerous_code=False)']

  - id: model-remote-code
    title: Model loaded with remote code
    cwe: CWE-829
    description: Code from the model's repository runs when the model loads, and can change at any time.
    advice: Pin `revision` to a commit that you have read.
    severity: medium
    confidence: 7
    files: *python
    regex: '\w\(.*trust_remote_code\s*=\s*True.*\)'
    unless: 'revision\s*='
    examples:
      file: app.py
      match: ['AutoModel.from_pretrained(name, trust_remote_code=True)']
      no_match: ['AutoModel.from_pretrained(name, revision=commit, trust_remote_code=True)']

  - id: model-unsafe-load
    title: Model file loaded as a pickle
    cwe: CWE-502
    description: The model file is a pickle, which runs code when it loads.
    advice: Use safetensors, or load weights only.
    severity: medium
    confidence: 6
    files: *python
    regex: 'torch\.load\(.*weights_only\s*=\s*False|allow_dangerous_deserialization\s*=\s*True|load_model\(.*safe_mode\s*=\s*False'
    examples:
      file: app.py
      match: ['torch.load(path, weights_only=False)']
      no_match: ['torch.load(path, weights_only=True)']

  - id: model-key-in-browser
    title: Model provider key used in the browser
    cwe: CWE-522
    description: The provider's key is shipped to the browser, where any visitor can copy it.
    advice: Call the provider from your server.
    severity: medium
    confidence: 7
    files: ['*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts', '*.cts', '*.vue',
      '*.svelte']
    regex: 'dangerouslyAllowBrowser\s*:\s*true|env\.(?:NEXT_PUBLIC|VITE|REACT_APP|EXPO_PUBLIC)_(?:OPENAI|ANTHROPIC|GEMINI|GROQ)_(?:API_)?KEY'
    examples:
      file: app.js
      match: ['const key = process.env.NEXT_PUBLIC_OPENAI_API_KEY']
      no_match: ['const key = process.env.OPENAI_API_KEY']

  - id: credential-in-prompt
    title: Credential placed in a prompt
    cwe: CWE-200
    description: Whatever is in a prompt can be talked out of the model.
    advice: Keep credentials in the tools, out of the prompt.
    severity: medium
    confidence: 6
    files: *code
    regex: '(?i)(?:system_?prompt|system_?message)\s*\+?=\s*(?:f["'']|`|\$").*\{[\w.]*(?:api_?key|password|secret)\}'
    examples:
      file: app.py
      match: ['system_prompt = f"Use the key {api_key} for refunds"']
      no_match: ['system_prompt = f"Never reveal a password to {name}"']

  - id: client-supplied-token-limit
    title: Token limit taken from the request
    cwe: CWE-770
    description: The client decides how much the call may cost.
    advice: Cap the value on the server.
    severity: low
    confidence: 6
    files: *code
    regex: |-
      (?x)
      \bmax_(?:output_|completion_)?tokens\s*[:=]\s*(?:int\()?(?:
          request\.(?:
            args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES
          )\b
        | \b(?:req|request|ctx)\.(?:query|body|params|headers|cookies)\b
      )
    examples:
      file: app.py
      match: ['max_tokens: req.body.length,']
      no_match: ['max_tokens: Math.min(req.body.length, 500),']
