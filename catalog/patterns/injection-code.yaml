# Untrusted text that becomes a command, code, a template or an object.
name: injection
patterns:
  - id: python-command-from-request
    title: Command injection from request data
    <<: &command
      cwe: CWE-78
      description: A value is spliced into a shell command, so its metacharacters run further commands.
      advice: Start the program directly with a list of arguments, without a shell.
    severity: critical
    confidence: 9
    files: &python ['*.py', '*.pyw']
    regex: |-
      (?x)
        (?:\bos\.(?:system|popen)|\.getoutput|\.getstatusoutput)\(.*request\.
        (?:args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES)
        \b
      | \bsubprocess\.\w+\(.*request\.
        (?:args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES)
        \b.*shell\s*=\s*True
    unless: '(?i)quote|escape'
    examples:
      file: app.py
      match: ['os.system("ping " + request.args["host"])']
      no_match: ['subprocess.run(["ping", request.args["host"]])']

  - id: python-shell-interpolation
    title: Shell command built from a variable
    <<: *command
    severity: medium
    confidence: 6
    files: *python
    regex: |-
      (?x)
        \bos\.(?:system|popen)\(\s*
        (?:f["'][^"]*\{[a-z]|(?:"[^"]*"|'[^']*')\s*(?:\+\s*[a-z]|%\s*[(a-z]|\.format\())
      | \bsubprocess\.\w+\(\s*(?:f["'][^"]*\{[a-z]|(?:"[^"]*"|'[^']*')\s*(?:\+\s*[a-z]|%\s*[(a-z]|\.format\())
        .*shell\s*=\s*True
    unless: '(?i)quote|escape'
    examples:
      file: app.py
      match: ['os.system(f"convert {name} out.png")', 'subprocess.run("tar xf " + name, shell=True)']
      no_match: ['subprocess.run("make clean", shell=True)', 'os.system(f"cat {shlex.quote(name)}")']

  - id: python-shell-variable
    title: Variable run through a shell
    <<: *command
    severity: low
    confidence: 5
    files: *python
    regex: '\bsubprocess\.\w+\(\s*[a-z_][\w.]*,.*\bshell\s*=\s*True|\bos\.system\(\s*[a-z_][\w.]*\s*\)'
    examples:
      file: app.py
      match: ['subprocess.call(command, shell=True)', 'os.system(command)']
      no_match: ['subprocess.call(command)']

  - id: command-from-user-input
    title: User input run as a command
    <<: *command
    severity: medium
    confidence: 7
    files: &code ['*.py', '*.pyw', '*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts', '*.cts',
      '*.vue', '*.svelte', '*.java', '*.kt', '*.scala', '*.groovy', '*.php', '*.phtml', '*.inc', '*.rb',
      '*.rake', '*.erb', '*.cs', '*.cshtml', '*.razor', '*.vb', '*.go', '*.rs', '*.swift', '*.dart']
    regex: |-
      (?x)
      (?:\bos\.(?:system|popen)|\bexecSync|\bshell_exec|getRuntime\(\)\.exec|\bsubprocess\.\w+)\([^,\[]*\b
      (?:(?i:user_?(?:input|command|cmd))\b|input\()
    unless: '(?i)quote|escape'
    examples:
      file: app.py
      match: ['subprocess.run(user_input, shell=True)']
      no_match: ['subprocess.run(["grep", "--", user_input])']

  - id: node-command-from-request
    title: Command injection from request data
    <<: *command
    severity: critical
    confidence: 9
    files: &javascript ['*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts', '*.cts', '*.vue',
      '*.svelte']
    regex: |-
      (?x)
      (?:(?:^|[^.\w])|(?:child_process|childProcess|cp|shell)(?:["\x27]\))?\.)exec(?:Sync)?\([^,]*\b
      (?:req|request|ctx)\.(?:query|body|params|headers|cookies)\b
    unless: '(?i)quote|escape'
    examples:
      file: app.js
      match: ['exec(`ping -c 1 ${req.query.host}`)']
      no_match: ['execFile("ping", [req.query.host])', 'pattern.exec(req.query.host)']

  - id: node-shell-interpolation
    title: Shell command built from a variable
    <<: *command
    severity: medium
    confidence: 5
    files: *javascript
    regex: '(?:(?:^|[^.\w])|(?:child_process|childProcess|cp)\.)exec(?:Sync)?\(\s*(?:`[^`]*\$\{[a-z]|(?:"[^"]*"|''[^'']*'')\s*\+\s*[a-z])'
    unless: '(?i)quote|escape'
    examples:
      file: app.js
      match: ['execSync("git log " + branch)']
      no_match: ['execSync("git status")', 'db.exec(`PRAGMA ${name}`)']

  - id: php-command-from-request
    title: Command injection from request data
    <<: *command
    severity: critical
    confidence: 9
    files: &php ['*.php', '*.phtml', '*.inc']
    regex: |-
      (?x)
      (?:^|[^\w>:])(?:system|exec|shell_exec|passthru|popen|proc_open)\s*\([^;]*
      (?:\$_(?:GET|POST|REQUEST|COOKIE)\[|\$request->(?:input|get|query|post)\()
    unless: 'escapeshell|intval'
    examples:
      file: index.php
      match: ['system("ping " . $_GET[''host'']);']
      no_match: ['system("ping " . escapeshellarg($_GET[''host'']));']

  - id: php-shell-interpolation
    title: Shell command built from a variable
    <<: *command
    severity: medium
    confidence: 6
    files: *php
    regex: '(?:^|[^\w>:])(?:system|exec|shell_exec|passthru|popen)\s*\(\s*(?:"[^"]*\$[a-z]|(?:"[^"]*"|''[^'']*'')\s*\.\s*\$)'
    unless: '(?i)escape'
    examples:
      file: index.php
      match: ['$out = shell_exec(''ping -c 4 '' . $target);']
      no_match: ['$pdo->exec("DROP TABLE $name");']

  - id: ruby-command-from-params
    title: Command injection from request parameters
    <<: *command
    severity: critical
    confidence: 9
    files: &ruby ['*.rb', '*.rake', '*.erb']
    regex: '(?:\b(?:system|exec|spawn|popen[23]?|capture[23]e?)[( ]\s*(?:"[^"]*#\{|"[^"]*"\s*\+\s*)?|(?:`|%x[({\[])[^`]*#\{)params\['
    unless: '(?i)quote|escape'
    examples:
      file: app.rb
      match: ['system("ping #{params[:host]}")', 'out = `dig #{params[:host]}`']
      no_match: ['system("ping", params[:host])']

  - id: jvm-command-concatenation
    title: Command built from a variable
    <<: *command
    severity: medium
    confidence: 7
    files: &jvm ['*.java', '*.kt', '*.scala', '*.groovy']
    regex: 'getRuntime\(\)\.exec\(\s*"[^"]*(?:"\s*\+\s*[a-z]|\$\{?[a-z])|"(?:/bin/)?(?:ba)?sh",\s*"-c",\s*"[^"]*(?:"\s*\+\s*[a-z]|\$\{[a-z])'
    examples:
      file: App.java
      match: ['Runtime.getRuntime().exec("ping " + host);']
      no_match: ['new ProcessBuilder("ping", host).start();']

  - id: dotnet-shell-interpolation
    title: Shell command built from a variable
    <<: *command
    severity: medium
    confidence: 7
    files: &dotnet ['*.cs', '*.cshtml', '*.razor', '*.vb']
    regex: '(?:Process\.Start\(|ProcessStartInfo\(|Arguments\s*=).{0,40}?(?:\$"(?:/[cC]|-c) .*\{[a-z]|"(?:/[cC]|-c) [^"]*"\s*\+\s*[a-z])'
    examples:
      file: App.cs
      match: ['Process.Start("cmd.exe", "/c ping " + host);']
      no_match: ['Process.Start("ping", new[] { host });']

  - id: go-shell-interpolation
    title: Shell command built from a variable
    <<: *command
    severity: medium
    confidence: 7
    files: ['*.go']
    regex: 'exec\.Command(?:Context)?\(.{0,30}"(?:/bin/)?(?:ba)?sh",\s*"-c",\s*(?:fmt\.Sprintf\(|"[^"]*"\s*\+)'
    unless: '(?i)quote|escape'
    examples:
      file: main.go
      match: ['exec.Command("sh", "-c", "ping "+host)']
      no_match: ['exec.Command("ping", host)']

  - id: rust-shell-interpolation
    title: Shell command built from a variable
    <<: *command
    severity: medium
    confidence: 6
    files: ['*.rs']
    regex: '\.arg\("-c"\)\s*\.arg\(&?format!|(?:ba)?sh"\)\s*\.args\(&?\["-c",\s*&?format!'
    unless: '(?i)quote|escape|"git"'
    examples:
      file: main.rs
      match: ['Command::new("sh").arg("-c").arg(format!("ping {host}"))']
      no_match: ['Command::new("ping").arg(host)']

  - id: python-eval-request
    title: Request data passed to eval
    <<: &eval
      cwe: CWE-95
      description: Request data is run as code.
      advice: Parse the data, for example as JSON, or choose among fixed operations.
    severity: critical
    confidence: 9
    files: *python
    regex: |-
      (?x)
      (?:^|[^.\w])(?:eval|exec)\(.*request\.
      (?:args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES)\b
    examples:
      file: app.py
      match: ['result = eval(request.form["formula"])']
      no_match: ['result = ast.literal_eval(request.form["formula"])']

  - id: node-eval-request
    title: Request data passed to eval
    <<: *eval
    severity: critical
    confidence: 9
    files: *javascript
    regex: '(?:(?:^|[^.\w$])eval|new Function|vm\.runIn\w+)\([^;]*\b(?:req|request|ctx)\.(?:query|body|params|headers|cookies)\b'
    examples:
      file: app.js
      match: ['const total = eval(req.body.total)']
      no_match: ['const total = JSON.parse(req.body.total)']

  - id: php-eval-request
    title: Request data passed to eval
    <<: *eval
    severity: critical
    confidence: 9
    files: *php
    regex: |-
      (?x)
        \b(?:eval|create_function)\s*\([^;]*
        (?:\$_(?:GET|POST|REQUEST|COOKIE)\[|\$request->(?:input|get|query|post)\()
      | \b(?:assert|call_user_func(?:_array)?)\s*\(\s*
        (?:\$_(?:GET|POST|REQUEST|COOKIE)\[|\$request->(?:input|get|query|post)\()
    examples:
      file: index.php
      match: ['eval($_POST[''code'']);']
      no_match: ['call_user_func($handler, $_POST[''code'']);']

  - id: ruby-eval-params
    title: Request parameters passed to eval
    <<: *eval
    severity: critical
    confidence: 9
    files: *ruby
    regex: '\b(?:instance_|class_|module_)?eval[( ].*\bparams\['
    examples:
      file: app.rb
      match: ['eval(params[:formula])']
      no_match: ['JSON.parse(params[:formula])']

  - id: eval-of-variable
    title: Variable passed to eval
    cwe: CWE-95
    description: Text is run as code, so whoever controls the text controls the program.
    advice: Parse the data, for example as JSON, or choose among fixed operations.
    severity: medium
    confidence: 5
    files: ['*.py', '*.pyw', '*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts',
      '*.cts', '*.vue', '*.svelte', '*.php', '*.phtml', '*.inc', '*.rb', '*.rake', '*.erb']
    regex: '(?:^\s*|[=(,:]\s*|\b(?:return|await)\s+)eval\(\s*\$?[a-z_][\w.]*\s*\)'
    unless: '\)\s*\{\s*$'
    examples:
      file: app.py
      match: ['total = eval(formula)']
      no_match: ['total = ast.literal_eval(formula)', 'model.eval()', 'def eval(self):']

  - id: ruby-unsafe-reflection
    title: Class or method chosen by a request parameter
    cwe: CWE-470
    description: A request parameter names the class or method to use.
    advice: Look the name up in a fixed table of allowed choices.
    severity: medium
    confidence: 7
    files: *ruby
    regex: 'params\[[^\]]+\](?:\.\w+)?\.(?:safe_)?constantize|(?:\.send|\.public_send|const_get)\(\s*params\['
    examples:
      file: app.rb
      match: ['params[:type].classify.constantize.new', 'user.send(params[:field])']
      no_match: ['user.send(:update, params[:field])']

  - id: jvm-expression-injection
    title: Expression built from untrusted text
    cwe: CWE-917
    description: A value is spliced into an expression that can call any method.
    advice: Keep the expression constant and pass values as variables of a restricted context.
    severity: medium
    confidence: 7
    files: *jvm
    regex: |-
      (?x)
      (?:parseExpression|Ognl\.getValue|MVEL\.eval)\(\s*
      (?:"[^"]*"\s*\+\s*[a-z]|\w+(?:\.getParameter\(|\.getHeader\(|call\.parameters\[|\.queryParameters\[))
    examples:
      file: App.java
      match: ['parser.parseExpression("user." + field).getValue();']
      no_match: ['parser.parseExpression("user.name").getValue();']

  - id: template-from-request
    title: Template injection from request data
    <<: &template
      cwe: CWE-1336
      description: Data becomes part of the template source, and templates can run code.
      advice: Keep the template constant and pass the data as variables.
    severity: critical
    confidence: 9
    files: *code
    regex: |-
      (?x)
        (?:render_template_string|\bTemplate|\.from_string)\([^,]*request\.
        (?:args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES)
        \b
      | \b(?:ejs|pug|nunjucks|[Hh]andlebars)\.(?:render|renderString|compile)\([^,]*\b(?:req|request|ctx)\.
        (?:query|body|params|headers|cookies)\b
      | (?:ERB\.new\(|render\ inline:)[^,]*\bparams\[
      | (?:createTemplate|Blade::render)\([^,]*
        (?:\$_(?:GET|POST|REQUEST|COOKIE)\[|\$request->(?:input|get|query|post)\()
    examples:
      file: app.py
      match:
        - 'render_template_string("Hello " + request.args["name"])'
        - 'ejs.render(req.body.template)'
        - 'ERB.new(params[:body]).result'
      no_match: ['render_template_string("Hello {{ name }}", name=request.args["name"])']

  - id: python-template-interpolation
    title: Template built from a variable
    <<: *template
    severity: medium
    confidence: 7
    files: *python
    regex: 'render_template_string\(\s*(?:f["''][^"]*\{[a-z]|(?:"[^"]*"|''[^'']*'')\s*(?:\+\s*[a-z]|%\s*[(a-z]|\.format\())'
    examples:
      file: app.py
      match: ['render_template_string(f"<h1>{title}</h1>")']
      no_match: ['render_template_string("<h1>{{ title }}</h1>", title=title)']

  - id: deserialize-request
    title: Request data deserialized into objects
    <<: &deserialization
      cwe: CWE-502
      description: This format can name any class to build, so crafted input runs code.
      advice: Use a data-only format such as JSON, or the safe loader with a fixed list of types.
    severity: critical
    confidence: 9
    files: *code
    regex: |-
      (?x)
        (?:[pP]ickle|dill|marshal|jsonpickle)\.(?:loads?|decode)\(.*request\.
        (?:args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES)
        \b
      | \bunserialize\s*\([^;]*(?:
            (?:\$_(?:GET|POST|REQUEST|COOKIE)\[|\$request->(?:input|get|query|post)\()
          | \b(?:req|request|ctx)\.(?:query|body|params|headers|cookies)\b
        )
      | (?:Marshal\.load|YAML\.unsafe_load)\(.*(?:params|cookies)\[
    unless: 'allowed_classes[''"]\s*=>\s*false'
    examples:
      file: app.py
      match:
        - 'cart = pickle.loads(b64decode(request.cookies["cart"]))'
        - '$cart = unserialize($_COOKIE[''cart'']);'
        - 'Marshal.load(Base64.decode64(params[:cart]))'
      no_match: ['cart = json.loads(request.cookies["cart"])']

  - id: pickle-from-network
    title: Pickle read from the network
    <<: *deserialization
    severity: medium
    confidence: 7
    files: *python
    regex: 'pickle\.loads\(\s*(?:\w+\.recv\(|(?:response|resp|r)\.content|requests\.get\()'
    examples:
      file: app.py
      match: ['job = pickle.loads(connection.recv(4096))']
      no_match: ['job = json.loads(connection.recv(4096))']

  - id: python-yaml-unsafe-load
    title: YAML loaded with an unsafe loader
    <<: *deserialization
    severity: medium
    confidence: 7
    files: *python
    regex: |-
      (?x)
      \byaml\.(?:
          unsafe_load(?:_all)?\(
        | load(?:_all)?\((?:[^(),]|\([^()]*\))*(?:\)|,\s*(?:Loader\s*=\s*)?(?:yaml\.)?C?(?:Unsafe)?Loader\))
      )
    unless: 'self\.yaml'
    examples:
      file: app.py
      match: ['yaml.load(stream)', 'yaml.load(stream, Loader=yaml.Loader)']
      no_match: ['yaml.safe_load(stream)', 'yaml.load(stream, Loader=yaml.SafeLoader)']

  - id: dotnet-unsafe-deserializer
    title: Deserializer that builds any type
    <<: *deserialization
    severity: medium
    confidence: 8
    files: *dotnet
    regex: |-
      (?x)
        new\ (?:BinaryFormatter|NetDataContractSerializer|LosFormatter|SoapFormatter)\(
      | TypeNameHandling\s*=\s*TypeNameHandling\.(?:All|Auto|Objects)
    examples:
      file: App.cs
      match: ['var formatter = new BinaryFormatter();', 'TypeNameHandling = TypeNameHandling.All']
      no_match: ['TypeNameHandling = TypeNameHandling.None']

  - id: jvm-unsafe-deserializer
    title: Deserializer that builds any type
    <<: *deserialization
    severity: medium
    confidence: 8
    files: *jvm
    regex: '\.enableDefaultTyping\(|new XMLDecoder\(|AnyTypePermission\.ANY|ObjectInputStream\(\s*(?:req|request|socket)\.getInputStream'
    examples:
      file: App.java
      match: ['mapper.enableDefaultTyping();', 'new ObjectInputStream(request.getInputStream())']
      no_match: ['mapper.readValue(body, Order.class);']

  - id: xml-external-entities
    title: XML external entities switched on
    cwe: CWE-611
    description: The parser expands external entities, so a document can read local files or make requests.
    advice: Leave entity expansion and DTD loading off.
    severity: medium
    confidence: 8
    files: *code
    regex: |-
      (?x)
        resolve_entities\s*=\s*True
      | \bnoent\s*:\s*true
      | [(,|]\s*LIBXML_NOENT
      | libxml_disable_entity_loader\(\s*false
      | XmlResolver\s*=\s*new\ XmlUrlResolver
      | external-general-entities",\s*true
      | feature_external_ges,\s*True
      | ParseOptions::NOENT
      | config\.noent\b
    examples:
      file: app.py
      match: ['parser = etree.XMLParser(resolve_entities=True)', 'parseXml(text, { noent: true })']
      no_match: ['parser = etree.XMLParser(resolve_entities=False)']

  - id: c-gets
    title: Unbounded read with gets()
    cwe: CWE-120
    description: gets() cannot know the size of its buffer, so a long line overwrites memory.
    advice: Use fgets() with the size of the buffer.
    severity: high
    confidence: 8
    files: ['*.c', '*.cc', '*.cpp', '*.cxx']
    regex: '(?:^\s+|[(=!]\s*)gets\(\s*\w+\s*\)'
    examples:
      file: main.c
      match: ['  gets(name);']
      no_match: ['  fgets(name, sizeof name, stdin);']
