# CodeIgniter, Yii, CakePHP, Slim and Laminas, and the input and SQL of Drupal, Joomla and PrestaShop.
# Their older versions import nothing, so this file is always read.
languages: [php]

sources:
  request:
    # CodeIgniter
    - sure .this.input.get|post|get_post|post_get|cookie|input_stream|get_request_header()
    - sure .this.uri.segment()
    - sure .request|IncomingRequest|service.getGet|getPost|getVar|getPostGet|getGetPost|getJSON|getJsonVar|getRawInput|getRawInputVar|getCookie()
    # Yii
    - sure .Yii..request|getRequest.get|post|getParam|getQuery|getPost|getQueryParam|getBodyParam|getBodyParams|getRawBody|queryParams|bodyParams
    - yii..request|Request.get|post|getQueryParam|getBodyParam|getBodyParams|getRawBody|queryParams|bodyParams
    # CakePHP
    - Cake..request|getRequest|ServerRequest.getQuery|getData|getParam|getCookie|query|data
    - sure .this.request|getRequest.getQuery|getData|getParam|getPost|getParams
    - .this.request.query|data|named|get|post
    - sure .this.params.named|url
    # Slim
    - Slim..Request|ServerRequest.getParam|getParams|getQueryParam|getParsedBodyParam()
    # Laminas
    - sure .params.fromQuery|fromPost|fromRoute|fromFiles()
    # PrestaShop and Joomla
    - Tools.getValue|getAllValues()
    - .getApplication|$app.input|getInput.getString|getRaw()
    # A framework of the program's own, or one that is not known
    - .$request|request|getRequest.getParam|getParams|getQuery|getPost|input|param()
    - .$request.get|post|query() if 0 ~ ^\w
    - .$request.query|request.get|all()
  stored:
    - .db..result|result_array|row|row_array|getResult|getResultArray|getRow|getRowArray()

sinks:
  sql-injection:
    # CodeIgniter's builder quotes a value, and takes a condition or a column as it is.
    - sure .this.db.query|simple_query(0)
    - sure .db..where|or_where|orWhere|having(0) if 0 !~ ^[{\[] and 0 !~ ^…\S*$
    - .db..select|order_by|orderBy|group_by|groupBy|from|join(0) if 0 !~ ^[{\[]
    - sure .db..where|or_where|orWhere|order_by|orderBy(1) if 2 ~ ^false$
    - CodeIgniter..query|simpleQuery|RawSql(0)
    # Yii
    - sure .createCommand|findBySql|findAllBySql(0)
    - yii.db.Expression(0)
    - CDbExpression|CDbCriteria.addCondition(0)
    - CDbCriteria.condition|order =
    - yii..where|andWhere|orWhere|having(0) if 0 !~ ^[{\[]
    - sure .find..where|andWhere|orWhere(0) if 0 !~ ^[{\[] and 0 ~ \s
    # PrestaShop and Drupal
    - Db.getInstance.execute|executeS|getRow|getValue|query(0)
    - DbQuery.where|orderBy|having(0)
    - db_query|db_query_range(0)
    - Drupal.database.query|queryRange(0)
    # CakePHP
    - Cake..execute|query|newExpr|epilog(0) if 0 !~ ^[{\[]
    - Cake..order|orderBy|group(0) if 0 !~ ^\{
  xss:
    - sure .output.set_output|append_output(0) if marks !~ not-html
  path-traversal:
    - force_download(0) if 1 ~ ^(null)?$
    - read_file|write_file|delete_files(0)
    - .response.download|withFile|sendFile(0)
  open-redirect:
    - .redirect.to(0)
    - .this|response|$response|$app.redirect(0) if 0 !~ ^[{\[]
    - maybe redirect(0)

marks:
  not-html:
    - .set_content_type|withType() if 0 ~ <<json-or-file>>

sanitizers:
  'no < > " '' &':
    - sure html_escape|esc|h()
    - sure .Html|CHtml.encode()
    - .getGet|getPost|getVar() if 1 ~ FILTER_SANITIZE_((FULL_)?SPECIAL_CHARS|NUMBER_\w+)$
  xss, stored-xss:
    - .security.xss_clean()
    - xss_clean()
    - .input.get|post|get_post|post_get|cookie() if 1 ~ ^true$
    - .HtmlPurifier.process()
  sql-injection:
    - sure .db.escape|escape_identifiers|protect_identifiers|quoteValue|quoteColumnName|quoteTableName()
  'no '' "':
    - sure pSQL|bqSQL()
    - sure .db.escape_str|escape_like_str|escapeString|escapeLikeString()
  no unserialized newline:
    - .Json|CJSON.encode|htmlEncode()
  'no / < > " '' ; & | $ ` (':
    # CodeIgniter refuses other characters in a path.
    - .uri.segment()
    - '@schema.uri_segment'
  open-redirect:
    - site_url|base_url()
    - .Url|Router.to|toRoute|url() if 0 ~ ^[{\[]

operations:
  # These frameworks refuse another site's form unless that is turned off.
  unforgeable: ['.input.post|cookie|input_stream|get_request_header()', '.request|getRequest.post|getPost|getData|getJSON|getBodyParam|getBodyParams|getRawBody|getCookie()']
  page:
    - .load.view(0)
    - view(0)
    - .this|view|template|$view|$renderer|renderer|layout.render|renderPartial|renderAjax|element|load_view(0) if 0 !~ \.twig$
    - .PhpRenderer.render(1)
  exit: ['show_404|show_error()']

examples:
  - name: CodeIgniter
    files:
      application/controllers/Orders.php: |
        <?php
        class Orders extends CI_Controller {
          public function index() {
            $name = $this->input->get('name');
            $this->db->where("name = '$name'"); // finding: sql-injection
            $this->db->where('name', $name); // clean: sql-injection
            $this->db->query('select * from orders where name = ' . $this->db->escape($name)); // clean: sql-injection
            $this->load->view('orders/index', ['name' => $name]);
          }
        }
      application/views/orders/index.php: |
        <h1><?= $name ?></h1> <!-- finding: xss -->
        <h2><?= html_escape($name) ?></h2> <!-- clean: xss -->
  - name: Yii and CakePHP
    files:
      controllers/OrderController.php: |
        <?php
        use Yii;
        class OrderController extends \yii\web\Controller {
          public function actionFind() {
            $name = Yii::$app->request->get('name');
            Yii::$app->db->createCommand("delete from orders where name = '$name'"); // finding: sql-injection
            Order::find()->where(['name' => $name]); // clean: sql-injection
          }
        }
      src/Controller/FilesController.php: |
        <?php
        class FilesController extends \Cake\Controller\Controller {
          public function show() {
            readfile('/srv/' . $this->request->getQuery('name')); // finding: path-traversal
          }
        }
