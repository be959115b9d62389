# Kotlin's standard library. Java's files also hold for a program with Kotlin in it.
# docs/flows.md describes the format.
languages: [kotlin]

sources:
  archive:
    - nextEntry|nextJarEntry|nextTarEntry|nextZipEntry..getName()
  console:
    - readLine|readln|readlnOrNull() if api ~ ^read

sinks:
  path-traversal:
    - writeText|appendBytes|writeLines|appendLines|deleteRecursively|deleteExisting|listDirectoryEntries|createParentDirectories(this) if through !~ Channel|Sink|Output|Builder
    - sure writeText|appendText|appendBytes|writeLines|appendLines|deleteRecursively|deleteExisting|listDirectoryEntries|createParentDirectories|readText|readBytes|readLines|useLines|forEachLine|writeBytes|inputStream|outputStream|reader|writer|bufferedReader|bufferedWriter|printWriter|readChannel|writeChannel|source|sink(this) if through ~ <<jvm-path>> and api !~ Stream\.|Reader\.
    - sure delete|deleteIfExists|createNewFile|createFile|mkdir|mkdirs|createDirectory|createDirectories|listFiles|walk|walkTopDown|walkBottomUp(this) if through ~ <<jvm-path>> and 0 ~ ^$
    - sure copyTo|copyRecursively|copyToRecursively|moveTo|renameTo(this, 0) if through ~ <<jvm-path>> and api !~ Stream\.|Reader\.
    - FileSystem..read|write|source|sink|delete|createDirectories(0)
  path-probe:
    - sure exists|notExists|isFile|isDirectory|isRegularFile(this) if through ~ <<jvm-path>>
  ssrf:
    - URL|toURL.readText|readBytes(this)
  xss:
    - sure *Response|response.writer.print|println|write|append|printf|format(*) if marks !~ not-html
    # A function's result often has no declared type.
    - handler.spring(0) if returns ~ ^$ and 0 ~ <<markup>> and marks ~ returns-body and marks !~ not-html
  error-disclosure:
    - '*Response|response.writer.print|println|write|append(0)'
  password-logged:
    - println|print(0) if api ~ ^print
  regex-injection:
    - Regex(0)
    - toRegex|toPattern(this) if 0 !~ LITERAL
  slow-regex:
    - matches|matchEntire|containsMatchIn|find(0) if this ~ <<nested-repeat>>
  trust-boundary:
    - '*Request|request.session.setAttribute(0, 1) if within !~ <<login>> and route !~ <<login>>'
  weak-random:
    - random() if use ~ <<secret>> and path !~ <<sample-data>> and 0 ~ ^$

sanitizers:
  all:
    - Int|UInt|ULong|UShort|Uuid|Duration|OffsetDateTime|ZonedDateTime
    - toInt|toLong|toShort|toDouble|toFloat|toUInt|toULong|toBigDecimal|toBigInteger|toIntOrNull|toLongOrNull|toDoubleOrNull|toFloatOrNull|toBoolean*()
    - enumValueOf|toHexString|sumOf|indexOfFirst|indexOfLast()
    - Uuid.parse()
  'no /':
    - substringAfterLast() if 0 ~ ^/$
  path-traversal, no /:
    - sure name|nameWithoutExtension|extension|fileName if through ~ <<jvm-path>> and through !~ entr(y|ies)
    - sure getName|getFileName() if through ~ <<jvm-path>> and through !~ entr(y|ies)
  path-traversal:
    - createTempFile|createTempDirectory|createTempDir()
  no absolute authority:
    - trimStart|trim() if 0 ~ ^/$
  no option:
    - absolute|absolutePathString()
  no unserialized newline:
    - Json..encodeToString()
  regex-injection:
    - Regex.escape|fromLiteral()

validators:
  all:
    - isDigit|isLetter|isLetterOrDigit(this)
    - toIntOrNull|toLongOrNull|toDoubleOrNull(this)

assertions:
  all:
    - toInt|toLong(this)

views:
  path-traversal:
    - absolute|absolutePathString|relativeTo|relativeToOrNull|relativeToOrSelf|toRelativeString(this)
    - pathString|invariantSeparatorsPath|invariantSeparatorsPathString
    - sure getPath(this) if through ~ <<jvm-path>>
  ssrf, open-redirect: ['toHttpUrl|toHttpUrlOrNull|toUri(this)']

operations:
  new_list: ['listOf|mutableListOf|arrayListOf|listOfNotNull|arrayOf|setOf|mutableSetOf|hashSetOf|sequenceOf|emptyList|Pair|Triple(*)']
  new_text: ['Regex(0)', 'toRegex(this)']
  get: ['getValue|getOrNull|getOrElse() if 0 ~ ^[^$]', 'getOrFail()']
  append: ['appendLine(*)']
  extended: ['plus(this, *) if this ~ ^\[']
  piece: ['substringBefore|substringAfter|substringBeforeLast|substringAfterLast|take|takeLast|drop|dropLast(this)']
  filter: ['filter(this)']
  every: ['all(this) if 0 ~ .']
  any: ['any(this)', 'not none(this)']
  is_empty: ['isNullOrEmpty|isNullOrBlank(this) if 0 ~ ^$', 'not isNotEmpty|isNotBlank(this) if 0 ~ ^$']
  each: ['onEach|forEachIndexed|first|firstOrNull|find|groupBy|associateBy|sortedBy|useLines|forEachLine|collect()']
  map: ['mapNotNull|mapIndexed|mapValues|associate|associateWith|firstNotNullOfOrNull|joinToString()']
  reduce: ['fold()']
  then: ['lazy|runCatching|mapCatching|runBlocking|withContext|withTimeout|coroutineScope|supervisorScope|async|withLock|generateSequence()']
  join_items: ['joinToString(this, 0, separator)']
  join_paths: ['Path(*)']
  resolve_paths: ['resolve|resolveSibling|div(this, 0) if through !~ UR[IL]|Resolver']
  identity:
    - requireNotNull|checkNotNull(0)
    - orEmpty|toList|toMutableList|toSet|toMap|toMutableMap|toTypedArray|asSequence|asIterable|distinct|filterNotNull|getOrThrow|getOrNull|await|ifEmpty|ifBlank(this)
  recase: ['trimIndent|trimMargin|lowercase|uppercase|removeSuffix|lines(this)']
  # A regular expression is a constant that reads as `/source/g`.
  search: ['contains(this, 0) if 0 ~ ^/.*/g$', 'containsMatchIn(0, this)', 'find(0, this) if this ~ ^/.*/g$']
  match_whole: ['matches|matchEntire(0, this) if this ~ ^/.*/g$', 'matchEntire(0, this)']
  format: ['format(this, *) if this ~ %']
  decode: ['decodeURLPart|decodeURLQueryComponent(this)']
  require: ['require|check(0) if api ~ (^|\.)(require|check)$ and 0 !~ ^\{']
  exit: ['error|TODO|exitProcess() if api ~ ^(error|TODO|exitProcess)$']

propagators:
  # What a file holds is no part of its name.
  - likely readText|readBytes|readLines|inputStream|reader|bufferedReader() if through ~ <<jvm-path>> and api !~ Stream\.|Reader\.
  - removePrefix|removeSurrounding|padStart|padEnd|toByteArray|encodeToByteArray|decodeToString|byteInputStream|bufferedReader|reader|readText|first|firstOrNull|last|lastOrNull|single|filterNot|takeWhile|dropWhile|chunked|sorted*|groupBy|associateBy|onEach|onFailure|onSuccess|getOrElse(this)
  - plus(this, 0)
  - Json..decodeFromString|parseToJsonElement(*)
  - readValue(0)
  - String(0)
